/* How long a sample would take on an array, according to the timing model. */
#ifndef MANYCL_SAMPLES_SUPPORT_MODELLED_H
#define MANYCL_SAMPLES_SUPPORT_MODELLED_H

#include <stdbool.h>

/* Runs this program again under `manycl record`, with MANYCL_PROFILE set to `profiles` and with
 * `arguments`, which end with NULL. Returns the makespan that `manycl report` gives, in cycles of
 * the first device. If that fails, it says why and returns a negative number. */
double modelled_cycles(const char *profiles, const char *const *arguments);

/* The same with the program's own `argv`, and then "--only N" for each N from 1 to `count`.
 * False if any of them fails. */
bool modelled_variants(const char *profiles, char **argv, unsigned count, double *cycles);

#endif
