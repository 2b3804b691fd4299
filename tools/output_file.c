/* The new file is written beside the old one and then renamed. Devices and pipes, which cannot be
 * replaced, are written to directly. */
#include "tools/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, output_writer *write, void *contents) {
    if (!file)
        return false;
    bool is_written = !write || (write(file, contents) && fflush(file) == 0 && !ferror(file));
    int error = errno;
    if (fclose(file) != 0)
        return false;
    errno = error;
    return is_written;
}

static mode_t usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static bool replace(const char *path, mode_t mode, output_writer *write, void *contents) {
    char *real_path = realpath(path, NULL); /* a link stays a link */
    const char *target = real_path ? real_path : path;
    char *temporary = format_text("%s.XXXXXX", target);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    bool is_done = false;
    if (descriptor >= 0) {
        fchmod(descriptor, mode);
        is_done = write_and_close(fdopen(descriptor, "w"), write, contents) &&
                  (write ? rename(temporary, target) : unlink(temporary)) == 0;
    }
    int error = errno;
    if (descriptor >= 0 && !is_done)
        unlink(temporary);
    free(temporary);
    free(real_path);
    errno = error;
    return is_done;
}

/* With a null `write` it changes nothing. */
static bool try_writing(const char *path, output_writer *write, void *contents) {
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path && replace(path, usual_mode(), write, contents);
    errno = EISDIR;
    if (S_ISDIR(old.st_mode) || access(path, W_OK) != 0)
        return false;
    if (S_ISREG(old.st_mode))
        return replace(path, old.st_mode & ACCESSPERMS, write, contents);
    return !write || write_and_close(fopen(path, "w"), write, contents);
}

bool write_output(const char *path, output_writer *write, void *contents) {
    /* A limit on the size of files should give an error, and not end the command halfway. */
    sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
    bool is_written = try_writing(path, write, contents);
    if (!is_written)
        complain("cannot write %s: %s", path, strerror(errno));
    signal(SIGXFSZ, handler);
    return is_written;
}

bool can_write_output(const char *path) {
    return write_output(path, NULL, NULL);
}

static bool is_same_file(const char *path, const char *other_path) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other_path, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void protect_input(const struct command_line *line, const char *input, const char *output) {
    if (is_same_file(input, output))
        usage_error(line, "the output would overwrite %s", input);
}

void protect_profiles(const struct command_line *line, const char *list, const char *output) {
    char *copy = format_text("%s", list ? list : ""), *rest = copy;
    while (rest)
        protect_input(line, strsep(&rest, ","), output);
    free(copy);
}
