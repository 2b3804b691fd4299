/* Runs a case file (tests/kernels/harness/case.h) in checked mode, and compares the reports with
 * those that its comments expect, in any order. These are patterns for fnmatch:
 *
 *     //^ TEXT    a report on the line above, after "FILE:LINE: kernel k: "
 *     //+ TEXT    goes on from the last, after a space
 *     //: TEXT    some other line, after "manycl: "
 *
 * The launches must fail if any is expected, and still give the case's results. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"

#include <fnmatch.h>
#include <sys/mman.h>

enum { MOST_REPORTS = 8, LONGEST_REPORT = 400 };

struct expectations {
    char patterns[MOST_REPORTS][LONGEST_REPORT];
    size_t count;
};

static void read_comment(struct expectations *expected, const char *line, unsigned number) {
    char mark, text[LONGEST_REPORT / 2];
    if (sscanf(line, "%*[ ]//%c %199[^\n]", &mark, text) != 2 &&
        sscanf(line, "//%c %199[^\n]", &mark, text) != 2)
        return;
    expected->count += mark != '+';
    CHECK(expected->count > 0 && expected->count <= MOST_REPORTS);
    char *pattern = expected->patterns[expected->count - 1];
    size_t length = strlen(pattern);
    if (mark == '^')
        snprintf(pattern, LONGEST_REPORT, "manycl: *:%u: kernel k: %s", number - 1, text);
    else
        snprintf(pattern + length, LONGEST_REPORT - length, "%s %s", length ? "" : "manycl:", text);
}

static void read_expectations(struct expectations *expected, const char *source) {
    unsigned number = 1;
    for (const char *line = source; line; line = strchr(line, '\n'), line += line != NULL)
        read_comment(expected, line, number++);
}

/* Crosses out the pattern that the line meets. How many repeats were folded may go unsaid. */
static bool is_expected(struct expectations *expected, const char *line) {
    for (size_t i = 0; i < expected->count; i++) {
        if (fnmatch(expected->patterns[i], line, 0) == 0) {
            memmove(expected->patterns[i], expected->patterns[--expected->count], LONGEST_REPORT);
            return true;
        }
    }
    return strstr(line, " more like ") != NULL;
}

static bool reports_agree(struct expectations *expected, FILE *reports) {
    bool agree = true;
    for (char line[LONGEST_REPORT]; fgets(line, sizeof line, reports);) {
        line[strcspn(line, "\n")] = '\0';
        if (!is_expected(expected, line)) {
            fprintf(stderr, "unexpected: %s\n", line);
            agree = false;
        }
    }
    for (size_t i = 0; i < expected->count; i++)
        fprintf(stderr, "missing: %s\n", expected->patterns[i]);
    return agree && expected->count == 0;
}

int main(int count, char **arguments) {
    CHECK_EQUAL(count, 3); /* the file, and the settings */
    char *source = case_read_source(arguments[1]);
    struct kernel_case *kernel_case = case_parse(source);
    static struct expectations expected;
    read_expectations(&expected, source);
    kernel_case->must_fail = expected.count > 0;

    int file = memfd_create("reports", 0);
    FILE *reports = fdopen(file, "r");
    CHECK(reports != NULL);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("MANYCL_CHECK", "1", true);
    setenv("MANYCL_CHECK_LOG", path, true);
    bool passed = case_check(kernel_case, &(struct configuration){arguments[2], true}, 1);
    passed &= reports_agree(&expected, reports);
    fclose(reports);
    case_destroy(kernel_case);
    free(source);
    return passed ? 0 : 1;
}
