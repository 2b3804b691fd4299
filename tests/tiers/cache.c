/* The disk cache saves compiling, and never gives code that is wrong or not the user's own. */
#include "tests/tiers/mixer.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, SHELF_SIZE = 8 * MEBIBYTE };

static char entry[PATH_MAX];

static struct stat status_of_file(const char *path) {
    struct stat status;
    CHECK(stat(path, &status) == 0);
    return status;
}

static void find_only_entry(void) {
    glob_t files;
    CHECK(glob("cache/*", 0, NULL, &files) == 0);
    CHECK_EQUAL(files.gl_pathc, 1);
    snprintf(entry, sizeof entry, "%s", files.gl_pathv[0]);
    globfree(&files);
}

/* Runs a host that must get optimised code, with so many calls of the compiler. */
static void expect_calls(void (*host)(void), size_t calls) {
    size_t before = compiler_calls();
    run_host("cc", host);
    CHECK(log_has(OPTIMISED));
    CHECK_EQUAL(compiler_calls() - before, calls);
}

static void fill_cache(void) {
    expect_calls(mix_once, 1);
    find_only_entry();
}

static void reuse(void) {
    fill_cache();
    expect_calls(mix_once, 0);
    install_compiler(NULL);
    expect_calls(mix_once, 0);
    run_host("auto", mix_until_optimised);
}

/* All the compilers are let go at once, so that the stores overlap. */
static void crowd(void) {
    pid_t hosts[8];
    write_file("hold", "");
    install_compiler(HOLD_THEN_COMPILE);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i] = start_host("cc", mix_once);
    while (compiler_calls() < COUNT_OF(hosts))
        usleep(2000);
    CHECK(remove("hold") == 0);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        await_success(hosts[i]);
    CHECK(!log_has(NOT_OPTIMISED));
    find_only_entry();
    expect_calls(mix_once, 0);
}

static void leave_while_compiling(void) {
    run_until_compiling(open_mixer());
    _exit(EXIT_SUCCESS);
}

static void mix_from_the_cache(void) {
    size_t before = compiler_calls();
    mix_once();
    CHECK_EQUAL(compiler_calls(), before);
}

/* Until the code arrives, the hosts that look for it can have none. */
static void orphan(void) {
    write_file("hold", "");
    install_compiler(HOLD_THEN_COMPILE);
    run_host("auto", leave_while_compiling);
    install_compiler(NULL);
    CHECK(remove("hold") == 0);
    while (!log_has(OPTIMISED)) {
        usleep(20000);
        run_host("auto", mix_from_the_cache);
    }
}

static void expect_repair(void) {
    expect_calls(mix_once, 1);
    expect_calls(mix_once, 0);
}

static void flip_bit(off_t offset) {
    unsigned char byte = 0;
    int file = open(entry, O_RDWR);
    CHECK(file >= 0 && pread(file, &byte, 1, offset) == 1);
    byte ^= 1;
    CHECK(pwrite(file, &byte, 1, offset) == 1 && close(file) == 0);
}

static void mix_with_other_addend(void) {
    struct mixer *mixer = open_mixer_with("-DADDEND=3", 3);
    run_mixer(mixer);
    close_mixer(mixer);
}

static void damage(void) {
    expect_calls(mix_with_other_addend, 1);
    find_only_entry();
    CHECK(rename(entry, "foreign") == 0);
    fill_cache();
    off_t size = status_of_file(entry).st_size;
    const off_t lengths[] = {0, size - 1}, offsets[] = {0, 100, size - 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        CHECK(truncate(entry, lengths[i]) == 0);
        expect_repair();
    }
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        flip_bit(offsets[i]);
        expect_repair();
    }
    CHECK(rename("foreign", entry) == 0);
    expect_repair();
}

static void permissions(void) {
    umask(0);
    fill_cache();
    CHECK_EQUAL(status_of_file("cache").st_mode & ALLPERMS, 0700);
    CHECK_EQUAL(status_of_file(entry).st_mode & ALLPERMS, 0600);
    CHECK(chmod(entry, 0620) == 0);
    expect_repair();
    CHECK(chmod(entry, 0602) == 0);
    expect_repair();
    CHECK(rename(entry, "elsewhere") == 0 && symlink("../elsewhere", entry) == 0);
    expect_repair();
}

/* Root can write to a read-only folder, but not to one below a plain file. */
static void unwritable(void) {
    CHECK(mkdir("cache", 0500) == 0);
    expect_calls(mix_once, 1);
    write_file("plain", "");
    setenv("MANYCL_CACHE_DIR", "plain/cache", true);
    expect_calls(mix_once, 1);
    run_host("auto", mix_until_optimised);
}

/* A file on the entry's shelf, whose number is also its age order. Valid until the next call. */
static const char *neighbour(int number) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%015d", (int)strlen("cache/code-0"), entry, number);
    return path;
}

static void bound(void) {
    enum { NEIGHBOURS = 12 };
    fill_cache();
    CHECK(remove(entry) == 0);
    write_file("cache/notes", "not an entry");
    CHECK(utimensat(AT_FDCWD, "cache/notes", (struct timespec[2]){{0}}, 0) == 0);
    /* The oldest of all cannot be removed, even by root. */
    CHECK(mkdir(neighbour(NEIGHBOURS), 0700) == 0);
    CHECK(utimensat(AT_FDCWD, neighbour(NEIGHBOURS), (struct timespec[2]){{0}}, 0) == 0);
    for (int i = 0; i < NEIGHBOURS; i++) {
        const struct timespec times[2] = {{i + 1, 0}, {i + 1, 0}};
        write_file(neighbour(i), "");
        CHECK(truncate(neighbour(i), MEBIBYTE) == 0);
        CHECK(utimensat(AT_FDCWD, neighbour(i), times, 0) == 0);
    }
    expect_repair();
    int room = (int)((SHELF_SIZE - status_of_file(entry).st_size) / MEBIBYTE);
    for (int i = 0; i < NEIGHBOURS; i++)
        CHECK_EQUAL(access(neighbour(i), F_OK) == 0, i >= NEIGHBOURS - room);
    CHECK(access("cache/notes", F_OK) == 0);
}

/* The bytes that a host may still write to files on disk, and what happens after the last. */
static size_t room_on_disk = SIZE_MAX;
static bool dies_without_room;

/* The library's calls arrive here. Its files in memory have no link. */
__attribute__((visibility("default"))) ssize_t write(int fd, const void *buf, size_t n) {
    struct stat status;
    if (room_on_disk != SIZE_MAX && fstat(fd, &status) == 0 && status.st_nlink > 0) {
        if (room_on_disk == 0 && dies_without_room) {
            kill(getppid(), SIGKILL); /* the writer is the host's go-between */
            kill(getpid(), SIGKILL);
        }
        if (room_on_disk == 0) {
            errno = ENOSPC;
            return -1;
        }
        n = smaller_of(n, room_on_disk);
        room_on_disk -= n;
    }
    return syscall(SYS_write, fd, buf, n);
}

static size_t count_files(void) {
    glob_t files = {0};
    size_t count = glob("cache/*", 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    globfree(&files);
    return count;
}

static void interruption(void) {
    fill_cache();
    const size_t lengths[] = {10, (size_t)status_of_file(entry).st_size - 1};
    CHECK(remove(entry) == 0);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        room_on_disk = lengths[i];
        dies_without_room = false;
        expect_calls(mix_once, 1);
        CHECK_EQUAL(count_files(), i);

        dies_without_room = true;
        int status;
        CHECK(waitpid(start_host("cc", mix_once), &status, 0) > 0);
        CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        CHECK(count_files() == i + 1 && access(entry, F_OK) != 0);
    }
    room_on_disk = SIZE_MAX;
    expect_repair();
}

static void mix_with_small_files(void) {
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, 2000}) == 0);
    mix_once();
}

static void file_size_limit(void) {
    run_host("cc", mix_with_small_files);
    CHECK(log_has(NOT_OPTIMISED));
}

static void mix_with_header(const char *header, cl_uint addend) {
    write_file("addend.h", header);
    struct mixer *mixer = open_mixer_with("-DINCLUDES -I .", addend);
    run_mixer(mixer);
    close_mixer(mixer);
}

static void mix_with_one_header(void) {
    mix_with_header("#define ADDEND 5\n", 5);
}

static void mix_with_changing_header(void) {
    mix_with_header("#define ADDEND 6\n", 6);
    mix_with_one_header();
}

static void staleness(void) {
    fill_cache();
    expect_calls(mix_with_other_addend, 1);
    expect_calls(mix_with_one_header, 1);
    expect_calls(mix_with_changing_header, 1);
    expect_calls(mix_once, 0);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"reuse", reuse},
        {"crowd", crowd},
        {"orphan", orphan},
        {"damage", damage},
        {"permissions", permissions},
        {"unwritable", unwritable},
        {"bound", bound},
        {"staleness", staleness},
        {"interruption", interruption},
        {"file_size_limit", file_size_limit},
    };
    open_workshop();
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
