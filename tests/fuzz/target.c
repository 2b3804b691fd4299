/* The list of targets, and what they share. */
#include "tests/fuzz/target.h"

#include "tests/frontend/support.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>

static const struct fuzz_target *const targets[] = {&source_target,  &options_target,
                                                    &binary_target,  &settings_target,
                                                    &profile_target, &recording_target};

const struct fuzz_target *find_target(const char *name) {
    /* With the log on, the IR is validated after each pass. */
    CHECK_EQUAL(setenv("MANYCL_LOG", "1", 1), 0);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    fputs("The targets are:\n", stderr);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        fprintf(stderr, "    %s\n", targets[i]->name);
    exit(2);
}

bool run_target(const struct fuzz_target *target, const void *input, size_t size) {
    char *copy = calloc(size + 1, 1);
    CHECK(copy != NULL);
    bool is_accepted = target->run(size ? memcpy(copy, input, size) : copy, size);
    free(copy);
    return is_accepted;
}

void list_files(const char *pattern, seed_taker *take) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", SOURCE_FOLDER, pattern);
    glob_t found;
    CHECK_EQUAL(glob(path, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        char *contents = contents_of(found.gl_pathv[i], &size);
        take(contents, size);
        free(contents);
    }
    globfree(&found);
}

/* The product's calls of open are linked to this, so that no input can make it touch a file. */
int __wrap_open(const char *path, int flags, ...);

int __wrap_open(const char *path, int flags, ...) {
    (void)path, (void)flags;
    errno = EACCES;
    return -1;
}
