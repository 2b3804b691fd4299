/* Runs random kernels at width 1 and coalesced, and compares the results bit for bit. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/random/generator.h"

static const char usage[] =
    "usage: random_kernels [OPTION...] FIRST_SEED [LAST_SEED]\n"
    "A failing kernel is printed as a case that run_kernel_case takes.\n"
    "  --no-cc         leave out the optimising tier, which takes most of the time\n"
    "  --integers      use no floating point\n"
    "  --peer VENDORS  also run with this OCL_ICD_VENDORS; implies --integers\n"
    "  --in SETTINGS   run in these configurations alone, of which the first is the reference\n"
    "  --print         print the kernels and run nothing\n";

struct options {
    bool without_cc, integers_only, only_prints;
    char peer_settings[1024];
    uint64_t seeds[2];
    unsigned seed_count;
    struct configuration given[STANDARD_CONFIGURATION_COUNT];
    size_t given_count;
};

static bool parse_options(char **arguments, struct options *options) {
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        if (strcmp(argument, "--no-cc") == 0) {
            options->without_cc = true;
        } else if (strcmp(argument, "--integers") == 0) {
            options->integers_only = true;
        } else if (strcmp(argument, "--print") == 0) {
            options->only_prints = true;
        } else if (strcmp(argument, "--in") == 0 && arguments[1] &&
                   options->given_count < STANDARD_CONFIGURATION_COUNT) {
            options->given[options->given_count] =
                (struct configuration){*++arguments, options->given_count == 0};
            options->given_count++;
        } else if (strcmp(argument, "--peer") == 0 && arguments[1]) {
            options->integers_only = true;
            snprintf(options->peer_settings, sizeof options->peer_settings, "OCL_ICD_VENDORS=%s",
                     *++arguments);
        } else {
            char *end;
            uint64_t seed = strtoull(argument, &end, 10);
            if (end == argument || *end || options->seed_count == 2)
                return false;
            options->seeds[options->seed_count++] = seed;
        }
    }
    return options->seed_count > 0;
}

static size_t choose_configurations(const struct options *options, struct configuration *chosen) {
    size_t count = options->given_count;
    memcpy(chosen, options->given, sizeof options->given);
    for (size_t i = 0; options->given_count == 0 && i < STANDARD_CONFIGURATION_COUNT; i++)
        if (!options->without_cc || !strstr(standard_configurations[i].settings, "TIER=cc"))
            chosen[count++] = standard_configurations[i];
    if (options->peer_settings[0])
        chosen[count++] = (struct configuration){options->peer_settings, false};
    return count;
}

static bool try_seed(const struct options *options, uint64_t seed) {
    struct configuration configurations[STANDARD_CONFIGURATION_COUNT + 1];
    size_t count = choose_configurations(options, configurations);
    char *source = generate_case(seed, options->integers_only);
    struct kernel_case *kernel_case = case_parse(source);
    bool passed = options->only_prints || case_check(kernel_case, configurations, count);
    if (!passed || options->only_prints)
        fputs(source, stdout);
    if (!passed)
        fprintf(stderr, "seed %llu failed\n", (unsigned long long)seed);
    case_destroy(kernel_case);
    free(source);
    return passed;
}

int main(int count, char **arguments) {
    struct options options = {0};
    if (count < 1 || !parse_options(arguments + 1, &options)) {
        fputs(usage, stderr);
        return 2;
    }
    unsigned tried = 0, failed = 0;
    for (uint64_t seed = options.seeds[0]; seed <= options.seeds[options.seed_count - 1]; seed++) {
        tried++;
        failed += !try_seed(&options, seed);
    }
    if (!options.only_prints)
        fprintf(stderr, "%u of %u kernels failed\n", failed, tried);
    return failed > 0 || tried == 0;
}
