/* Checks what the compiler made of a case's kernels, against expect_report and expect_ir. */
#include "runtime/tool_calls.h"
#include "tests/check.h"
#include "tests/kernels/harness/case.h"

#include <CL/cl.h>

/* The end of the first match of `pattern` in `text`, or NULL. */
static const char *find(const char *text, const char *pattern) {
    static const char wildcard[] = " ... ";
    const char *gap = strstr(pattern, wildcard);
    size_t length = gap ? (size_t)(gap - pattern) : strlen(pattern);
    const char *match = memmem(text, strlen(text), pattern, length);
    if (!match)
        return NULL;
    return gap ? find(match + length, gap + strlen(wildcard)) : match + length;
}

static bool is_met(const struct case_expectation *expected, const char *test, const char *text) {
    long count = 0;
    for (const char *rest = text; (rest = find(rest, expected->pattern));)
        count++;
    if (expected->count == CASE_AT_LEAST_ONCE ? count > 0 : count == expected->count)
        return true;
    fprintf(stderr, "%stest \"%s\": \"%s\" appears %ld times above\n", text, test,
            expected->pattern, count);
    return false;
}

static struct device_target first_target(const struct tool_calls *calls) {
    struct profile profiles[MAX_DEVICES];
    calls->load_device_profiles(profiles);
    return calls->target_of_profile(profiles);
}

static char *describe(const struct tool_calls *calls, struct program *program,
                      const struct case_launch *launch, enum description what) {
    size_t local_size[3];
    for (unsigned d = 0; d < 3; d++)
        local_size[d] = d < launch->dimensions ? launch->local_size[d] : 1;
    struct device_target target = first_target(calls);
    char heading[256];
    size_t length = (size_t)snprintf(heading, sizeof heading, "kernel %s", launch->kernel_name);
    for (size_t i = 0;; i++) {
        CHECK(i < calls->program_kernel_count(program));
        char *text = calls->describe_kernel(program, i, calls->jit_options(&target),
                                            local_size[0] ? local_size : NULL, what);
        CHECK(text != NULL);
        if (!strncmp(text, heading, length) && strchr(",\n", text[length]))
            return text;
        free(text);
    }
}

static struct program *build(const struct tool_calls *calls, const struct kernel_case *test) {
    struct device_target target = first_target(calls);
    struct build_request request = calls->target_build_request(&target);
    request.source = test->source;
    request.length = strlen(test->source);
    request.options = test->build_options;
    struct build_result result = calls->program_build(&request);
    CHECK(result.program != NULL);
    free(result.log);
    return result.program;
}

static const struct tool_calls *open_compiler(void) {
    cl_platform_id platform;
    CHECK_EQUAL(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    const struct tool_calls *calls =
        clGetExtensionFunctionAddressForPlatform(platform, TOOL_CALLS_NAME);
    CHECK(calls != NULL);
    return calls;
}

bool case_meets_expectations(const struct kernel_case *kernel_case) {
    CHECK(setenv("MANYCL_ISA", "portable", 1) == 0 && setenv("MANYCL_COALESCE", "auto", 1) == 0);
    bool are_met = true;
    for (size_t i = 0; i < kernel_case->launch_count; i++) {
        const struct case_launch *launch = &kernel_case->launches[i];
        for (size_t j = 0; j < launch->expectation_count; j++) {
            const struct case_expectation *expected = &launch->expectations[j];
            const struct tool_calls *calls = open_compiler();
            struct program *program = build(calls, kernel_case);
            char *text =
                describe(calls, program, launch, expected->is_ir ? DESCRIBE_IR : DESCRIBE_REPORT);
            are_met &= is_met(expected, launch->name, text);
            free(text);
            calls->program_release(program);
        }
    }
    return are_met;
}
