/* The kinds of report that checked mode makes, and what may follow from one. Their words are those
 * of MANYCL_CHECK and of the reports. docs/checking.md says what each means. */
#ifndef MANYCL_COMMON_REPORT_KINDS_H
#define MANYCL_COMMON_REPORT_KINDS_H

#define FOR_EACH_REPORT_KIND(KIND)                                                                 \
    KIND(REPORT_BOUNDS, "bounds")                                                                  \
    KIND(REPORT_ALIGNMENT, "alignment")                                                            \
    KIND(REPORT_FLAGS, "flags")                                                                    \
    KIND(REPORT_DIVERGENCE, "divergence")                                                          \
    KIND(REPORT_UNWRITTEN, "unwritten")                                                            \
    KIND(REPORT_RACE, "race")                                                                      \
    KIND(REPORT_IN_FLIGHT, "in-flight")                                                            \
    KIND(REPORT_UNAWAITED, "unawaited")

#define REPORT_KIND_NAME(name, word) name,
enum report_kind { FOR_EACH_REPORT_KIND(REPORT_KIND_NAME) REPORT_KIND_COUNT };

#define REPORT_KIND_WORD(name, word) word,
static const char *const report_kind_words[] = {FOR_EACH_REPORT_KIND(REPORT_KIND_WORD)};

/* The words as one text, each with a comma and a space after it. */
#define REPORT_KIND_WITH_COMMA(name, word) word ", "
#define REPORT_KIND_LIST FOR_EACH_REPORT_KIND(REPORT_KIND_WITH_COMMA)

enum report_level { LEVEL_ERROR, LEVEL_WARN, LEVEL_OFF, LEVEL_COUNT };

static const char *const report_level_words[] = {"error", "warn", "off"};

/* What follows "manycl: " in a line that fails nothing. */
#define WARNING_PREFIX "warning: "

#endif
