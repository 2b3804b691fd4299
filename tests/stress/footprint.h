/* What the process holds, to show that it does not grow. */
#ifndef MANYCL_TESTS_STRESS_FOOTPRINT_H
#define MANYCL_TESTS_STRESS_FOOTPRINT_H

/* Does `round_count` rounds of work, the first few to warm up. Then the heap, resident memory,
 * mapped code, descriptors and threads must be about as they were after the warm-up. */
void check_flat(void (*do_round)(void *state), void *state, unsigned round_count);

#endif
