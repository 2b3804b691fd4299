/* Running a case in several configurations, and comparing what they give. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A miscompiled loop may never end. This is far beyond what any case needs. */
enum { SECONDS_BEFORE_GIVING_UP = 120 };

/* Without FMA, mad and SLEEF round differently, so the portable set has its own reference. */
const struct configuration standard_configurations[STANDARD_CONFIGURATION_COUNT] = {
    {"MANYCL_TIER=tcc MANYCL_COALESCE=off", true},
    {"MANYCL_TIER=tcc MANYCL_COALESCE=auto", false},
    {"MANYCL_TIER=auto MANYCL_COALESCE=auto", false},
    {"MANYCL_TIER=tcc MANYCL_COALESCE=8", false},
    {"MANYCL_TIER=tcc MANYCL_COALESCE=64 MANYCL_TIMEOUT=1000", false},
    {"MANYCL_TIER=cc MANYCL_COALESCE=auto", false},
    {"MANYCL_TIER=tcc MANYCL_CHECK=1", false},
    {"MANYCL_TIER=tcc MANYCL_COALESCE=off MANYCL_ISA=portable", true},
    {"MANYCL_TIER=tcc MANYCL_COALESCE=32 MANYCL_ISA=portable", false},
};

static void apply_settings(const char *settings) {
    char *copy = strdup(settings);
    for (char *rest = copy; rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        CHECK(value && setenv(name, value, 1) == 0);
    }
    free(copy);
}

static bool execute_in_child(const struct kernel_case *kernel_case, const char *settings,
                             unsigned char *results) {
    fflush(NULL);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        alarm(SECONDS_BEFORE_GIVING_UP);
        apply_settings(settings);
        case_execute(kernel_case, results);
        exit(0);
    }
    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    if (status != 0)
        fprintf(stderr, "%s: %s\n", settings,
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "did not run");
    return status == 0;
}

/* Returns the values that scalar `index` is wrong against, or NULL if it is right. */
static const void *contradiction(const struct case_argument *argument, const void *actual,
                                 const void *reference, size_t index) {
    const struct number_type *type = argument->type;
    if (argument->width == 3 && index % 4 == 3)
        return NULL;
    if (argument->expected &&
        number_error(type, number_load(type, actual, index),
                     number_load(type, argument->expected, index)) > argument->tolerance)
        return argument->expected;
    return !reference || numbers_are_identical(type, actual, reference, index) ? NULL : reference;
}

static bool check_launch(const struct case_launch *launch, const char *settings,
                         const unsigned char *results, const unsigned char *references) {
    for (size_t i = 0; i < CASE_MAX_ARGUMENTS; i++) {
        const struct case_argument *argument = &launch->arguments[i];
        const void *actual = results + argument->result_offset;
        const void *reference = references ? references + argument->result_offset : NULL;
        for (size_t j = 0; argument->is_output && j < argument->count; j++) {
            const void *wanted = contradiction(argument, actual, reference, j);
            if (!wanted)
                continue;
            fprintf(stderr, "%s: \"%s\": scalar %zu of argument %zu is %.20Lg, %s %.20Lg\n",
                    settings, launch->name, j, i, number_load(argument->type, actual, j),
                    wanted == reference ? "but the reference gave" : "expected",
                    number_load(argument->type, wanted, j));
            return false;
        }
    }
    return true;
}

bool case_check(const struct kernel_case *kernel_case, const struct configuration *configurations,
                size_t count) {
    size_t size = kernel_case->results_size;
    unsigned char *shared =
        mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(shared != MAP_FAILED);
    const unsigned char *references = NULL;
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        const char *settings = configurations[i].settings;
        unsigned char *results = shared + i * size;
        bool ran = execute_in_child(kernel_case, settings, results);
        if (configurations[i].is_reference)
            references = ran ? results : NULL;
        passed &= ran;
        for (size_t j = 0; ran && j < kernel_case->launch_count; j++)
            passed &= check_launch(&kernel_case->launches[j], settings, results, references);
    }
    munmap(shared, count * size);
    return passed;
}
