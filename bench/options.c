/* Reads the command line, and explains it. */
#include "bench/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: manycl-bench [OPTION...] [NAME=ICD[,VAR=VALUE...]...]\n"
    "\n"
    "Compares OpenCL platforms. The first is the subject and the others are its peers. ICD is an\n"
    ".icd file or a folder of them, and each VAR is set for that platform alone. With none named,\n"
    "every platform that the loader lists is used.\n"
    "\n"
    "Each measurement is a new process with an empty cache, and the platforms take turns. "
    "Kernels'\n"
    "results are checked against the first peer's. A ratio is the best peer's figure over the\n"
    "subject's, so above 1 the subject is ahead. The exit status is 1 if a result was wrong or a\n"
    "measurement failed.\n"
    "\n"
    "  --measure NAME,...  what to measure (default: everything)\n"
    "  --kernels DIR       a folder of workloads, in place of ManyCL's own; may be repeated\n"
    "  --only TEXT,...     only the workloads whose names contain one of these\n"
    "  --rounds N          processes for each figure, of which the median is shown (default: 3)\n"
    "  --seconds S         time to warm up; timing takes a quarter of that (default: 1)\n"
    "  --chart FILE.svg    also draw the ratios\n"
    "  --help              show this\n"
    "\n"
    "Measures:\n";

static _Noreturn void show_help(void) {
    fputs(usage, stdout);
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        printf("  %-10s %s\n", measures[i].name, measures[i].description);
    exit(EXIT_SUCCESS);
}

static double parse_number(const char *option, const char *text, double least, double most) {
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        fail("%s takes a number from %g to %g, not \"%s\"", option, least, most, text);
    return value;
}

static void want_measures(struct options *options, char *names) {
    while (names)
        options->is_wanted[find_measure(strsep(&names, ",")) - measures] = true;
}

static void add_workloads(struct options *options, const char *folder) {
    char *pattern = format_text("%s/*.cl", folder);
    if (glob(pattern, options->workloads.gl_pathc ? GLOB_APPEND : 0, NULL, &options->workloads))
        fail("there are no .cl files in %s", folder);
    free(pattern);
}

static void add_platform(struct options *options, char *text) {
    if (options->platform_count == MOST_PLATFORMS)
        fail("at most %d platforms can be compared", MOST_PLATFORMS);
    struct platform *platform = &options->platforms[options->platform_count++];
    platform->name = strsep(&text, "=");
    platform->icd = strsep(&text, ",");
    platform->settings = text;
    if (!platform->icd || !*platform->icd)
        fail("a platform is given as NAME=ICD, not \"%s\"; see --help", platform->name);
}

void parse_options(int argc, char **argv, struct options *options) {
    static const struct option known[] = {
        {"measure", required_argument, NULL, 'm'}, {"kernels", required_argument, NULL, 'k'},
        {"only", required_argument, NULL, 'o'},    {"rounds", required_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 's'}, {"chart", required_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    *options = (struct options){.rounds = 3, .seconds = 1};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 'm': want_measures(options, optarg); break;
        case 'k': add_workloads(options, optarg); break;
        case 'o': options->only = optarg; break;
        case 'r':
            options->rounds = (unsigned)parse_number("--rounds", optarg, 1, MOST_ROUNDS);
            break;
        case 's': options->seconds = parse_number("--seconds", optarg, 0.001, 30); break;
        case 'c': options->chart_path = optarg; break;
        case 'h': show_help();
        default: fail("see --help");
        }
    }
    for (int i = optind; i < argc; i++)
        add_platform(options, argv[i]);
    if (!memchr(options->is_wanted, true, sizeof options->is_wanted))
        memset(options->is_wanted, true, sizeof options->is_wanted);
    if (options->workloads.gl_pathc == 0)
        add_workloads(options, OWN_KERNELS);
}

bool is_selected(const struct options *options, const char *name) {
    for (const char *part = options->only; part && *part;) {
        size_t length = strcspn(part, ",");
        if (memmem(name, strlen(name), part, length))
            return true;
        part += length + (part[length] == ',');
    }
    return !options->only;
}
