/* Both ends of a trial, and the scratch folder through which they talk. */
#include "bench/trial.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 600, OPEN_FOLDERS = 16 };

/* The arguments after the program's name and the flag. */
enum { AT_MEASURE = 2, AT_JOB, AT_INDEX, AT_SECONDS, AT_FIGURES, AT_OUTPUTS, ARGUMENT_COUNT };

static const char listing[] = "platforms";
static const char *const cache_variables[] = {"XDG_CACHE_HOME", "MANYCL_CACHE_DIR",
                                              "POCL_CACHE_DIR", "CUDA_CACHE_PATH"};

static char *scratch;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner)
        remove_tree(scratch);
}

static char *scratch_path(const char *name, size_t number) {
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch = format_text("%s/manycl-bench-XXXXXX", parent && *parent ? parent : "/tmp");
        if (!mkdtemp(scratch))
            fail("cannot make %s: %s", scratch, strerror(errno));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return format_text("%s/%s-%zu", scratch, name, number);
}

char *outputs_path(size_t platform) {
    return scratch_path("outputs", platform);
}

/* A part with no `=` continues the value before it, as in MANYCL_PES=16,48. */
static void apply_settings(char *settings) {
    for (char *comma = strchr(settings, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma[1 + strcspn(comma + 1, ",=")] != '=')
            continue;
        *comma = '\0';
        putenv(settings);
        settings = comma + 1;
    }
    putenv(settings);
}

static void set_environment(const struct platform *platform, const char *cache) {
    for (size_t i = 0; i < COUNT_OF(cache_variables); i++)
        setenv(cache_variables[i], cache, true);
    if (platform->icd) {
        /* The loader looks for a bare name in its own folder. */
        char path[PATH_MAX];
        setenv("OCL_ICD_VENDORS", realpath(platform->icd, path) ? path : platform->icd, true);
        unsetenv("OCL_ICD_FILENAMES");
    }
    if (platform->settings)
        apply_settings(platform->settings);
}

static bool await_success(pid_t child, const char *platform) {
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        fail("cannot run a process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        fprintf(stderr, "manycl-bench: %s: %s\n", platform, strsignal(WTERMSIG(status)));
    return status == 0;
}

static char *run_child(const struct options *options, size_t number, const char *measure,
                       const char *job) {
    const struct platform *platform = &options->platforms[number];
    char *cache = scratch_path("cache", number), *figures = scratch_path("figures", number);
    mkdir(cache, S_IRWXU);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        set_environment(platform, cache);
        alarm(TIME_LIMIT_SECONDS);
        execl("/proc/self/exe", "manycl-bench", PROBE_FLAG, measure, job,
              format_text("%u", platform->index), format_text("%g", options->seconds), figures,
              outputs_path(number), (char *)NULL);
        fail("cannot run itself: %s", strerror(errno));
    }
    char *lines = await_success(child, platform->name ? platform->name : listing)
                      ? read_file(figures, NULL)
                      : NULL;
    remove_tree(cache);
    free(cache);
    free(figures);
    return lines;
}

char *run_trial(const struct options *options, size_t platform, const struct measure *measure,
                const char *job) {
    return run_child(options, platform, measure->name, job);
}

void discover_platforms(struct options *options) {
    char *names = run_child(options, 0, listing, "");
    if (!names)
        exit(EXIT_TROUBLE);
    for (unsigned i = 0; names && *names && i < MOST_PLATFORMS; i++)
        options->platforms[options->platform_count++] =
            (struct platform){.name = strsep(&names, "\n"), .index = i};
}

int serve_trial(int argc, char **argv) {
    if (argc != ARGUMENT_COUNT)
        fail(PROBE_FLAG " is for the program's own use");
    struct probe probe = {
        .job = argv[AT_JOB],
        .platform_index = (unsigned)strtoul(argv[AT_INDEX], NULL, 10),
        .seconds = strtod(argv[AT_SECONDS], NULL),
        .figures = fopen(argv[AT_FIGURES], "w"),
        .outputs_path = argv[AT_OUTPUTS],
    };
    if (!probe.figures)
        fail("cannot write %s: %s", argv[AT_FIGURES], strerror(errno));
    if (strcmp(argv[AT_MEASURE], listing) == 0)
        list_platforms(&probe);
    else
        find_measure(argv[AT_MEASURE])->probe(&probe);
    /* Shutting a platform down is no part of any measure. */
    _exit(fclose(probe.figures) == 0 ? EXIT_SUCCESS : EXIT_TROUBLE);
}
