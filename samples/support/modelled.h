/* How long a sample would take on an array, according to the timing model. */
#ifndef MANYCL_SAMPLES_SUPPORT_MODELLED_H
#define MANYCL_SAMPLES_SUPPORT_MODELLED_H

#include <stdbool.h>

/* Runs this program again under `manycl record`, with MANYCL_PROFILE set to `profiles`, its own
 * `argv` and "--only N" for each N from 1 to `count`. Stores the makespans that `manycl report`
 * gives, in cycles of the first device. If any run fails, it says so and returns false. */
bool modelled_variants(const char *profiles, char **argv, unsigned count, double *cycles);

#endif
