/* The scheduling policies, and their words in settings, options and recordings.
 * docs/scheduling.md says what each does. The first is the default. */
#ifndef MANYCL_COMMON_POLICIES_H
#define MANYCL_COMMON_POLICIES_H

#include <stddef.h>

#define FOR_EACH_POLICY(POLICY)                                                                    \
    POLICY(SCHEDULE_RESERVE, "reserve")                                                            \
    POLICY(SCHEDULE_EXCLUSIVE, "exclusive")

#define POLICY_NAME(name, word) name,
enum scheduler_policy { FOR_EACH_POLICY(POLICY_NAME) POLICY_COUNT };

#define POLICY_WORD(name, word) word,
static const char *const policy_words[] = {FOR_EACH_POLICY(POLICY_WORD) NULL};

/* The words as one text, with commas between them. */
#define POLICY_AFTER_COMMA(name, word) ", " word
#define POLICY_LIST (&FOR_EACH_POLICY(POLICY_AFTER_COMMA)[2])

#endif
