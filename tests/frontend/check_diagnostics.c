/* Builds a file, and checks that the log has just the diagnostics that its comments ask for.
 *
 *     code  // error: words      an error on this line, with these words in it; also `warning`
 *     // options: -w             build options, at the start of a program
 *     // ----                    ends one program and starts the next
 *
 * A program with no errors must lower to valid IR. */
#include "tests/frontend/support.h"

static const char *const severities[] = {"error: ", "warning: "};

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

/* What follows `marker` on this line, for the caller to free, or NULL. */
static char *text_after(const char *line, const char *marker) {
    const char *end = strchrnul(line, '\n'), *found = strstr(line, marker);
    if (!found || found > end)
        return NULL;
    found += strlen(marker);
    return strndup(found, (size_t)(end - found));
}

/* The entry's line number, or 0 if this line of the log is not an entry. */
static long entry_line(const char *entry) {
    static const char prefix[] = "<source>:";
    return strncmp(entry, prefix, strlen(prefix)) ? 0 : strtol(entry + strlen(prefix), NULL, 10);
}

static bool log_has(const char *log, long number, const char *severity, const char *words) {
    bool is_found = false;
    for (; *log && !is_found; log = next_line(log)) {
        char *message = entry_line(log) == number ? text_after(log, severity) : NULL;
        is_found = message && strstr(message, words);
        free(message);
    }
    return is_found;
}

static bool log_is_as_expected(const char *source, const char *log, bool has_failed) {
    long unmatched = 0, number = 1;
    bool expects_failure = false, is_complete = true;
    for (const char *line = source; *line; line = next_line(line), number++) {
        for (size_t i = 0; i < COUNT_OF(severities); i++) {
            char marker[16];
            snprintf(marker, sizeof marker, "// %s", severities[i]);
            char *words = text_after(line, marker);
            if (words && !log_has(log, number, severities[i], words)) {
                fprintf(stderr, "line %ld lacks %s%s\n", number, severities[i], words);
                is_complete = false;
            }
            unmatched -= words != NULL;
            expects_failure |= words && i == 0;
            free(words);
        }
    }
    for (; *log; log = next_line(log))
        unmatched += entry_line(log) != 0;
    return is_complete && !unmatched && has_failed == expects_failure;
}

/* The lines before `start` are blank, so the numbers in the log are those of the file. */
static bool check_program(const char *source, const char *start) {
    char *options = text_after(start, "// options: ");
    struct build_request request = request_for(source, options);
    request.device_version = 300;
    struct build_result result = program_build(&request);
    const char *log = result.log ? result.log : "";
    bool is_right = log_is_as_expected(source, log, result.status != BUILD_SUCCEEDED);
    if (!is_right)
        fprintf(stderr, "the log is not as expected:\n%s\n", log);
    if (result.program)
        check_kernels_lower(result.program);
    program_release(result.program);
    free(result.log);
    free(options);
    return is_right;
}

int main(int count, char **arguments) {
    static const char separator[] = "// ----\n";
    CHECK_EQUAL(count, 2);
    size_t size;
    char *text = contents_of(arguments[1], &size);
    bool is_right = true;
    for (char *start = text; start;) {
        char *end = strstr(start, separator);
        if (end)
            *end = '\0';
        is_right &= check_program(text, start);
        for (; end && start < end + strlen(separator); start++)
            *start = *start == '\n' ? '\n' : ' ';
        start = end ? start : NULL;
    }
    free(text);
    return is_right ? 0 : 1;
}
