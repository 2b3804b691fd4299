/* What the tests of limits share. */
#ifndef MANYCL_TESTS_LIMITS_SUPPORT_H
#define MANYCL_TESTS_LIMITS_SUPPORT_H

/* A source is head, `count` openers, middle, `count` closers and tail. In an opener, # stands for
 * its number and @ for the next. */
struct pattern {
    const char *head, *opener, *middle, *closer, *tail;
    unsigned count;
};

/* For the caller to free. */
char *expand_pattern(const struct pattern *pattern);

/* Caps the process at 2 GB of address space, and calls `test` on a thread with the smallest stack
 * that the system allows. Sanitizers need more of both. */
void run_in_tight_host(void (*test)(void));

#endif
