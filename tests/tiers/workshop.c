#include "tests/tiers/workshop.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_MICROSECONDS = 2000, LONGEST_LOG = 1 << 16, OPEN_FOLDERS = 8 };

static char folder[PATH_MAX], *real_path;
static pid_t owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void close_workshop(void) {
    if (getpid() == owner)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void open_workshop(void) {
    char name[] = "workshop-XXXXXX";
    CHECK(mkdtemp(name) && chdir(name) == 0 && getcwd(folder, sizeof folder));
    owner = getpid();
    atexit(close_workshop);
    const char *path = getenv("PATH");
    real_path = strdup(path ? path : "/usr/bin:/bin");
    setenv("PATH", folder, true);
    setenv("MANYCL_CACHE_DIR", "cache", true);
    setenv("MANYCL_LOG", "1", true);
    install_compiler(COMPILE);
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void install_compiler(const char *commands) {
    remove("cc");
    if (!commands)
        return;
    char *script;
    CHECK(asprintf(&script, "#!/bin/sh\nPATH='%s' real='%s'\necho >>calls\n%s\n", real_path,
                   REAL_COMPILER, commands) > 0);
    write_file("cc", script);
    free(script);
    CHECK(chmod("cc", S_IRWXU) == 0);
}

size_t compiler_calls(void) {
    struct stat status;
    return stat("calls", &status) == 0 ? (size_t)status.st_size : 0;
}

pid_t start_host(const char *tier, void (*host)(void)) {
    int log = open("log", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, S_IRUSR | S_IWUSR);
    pid_t child = fork();
    CHECK(log >= 0 && child >= 0);
    if (child == 0)
        dup2(log, STDERR_FILENO);
    close(log);
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("MANYCL_TIER", tier, true);
    host();
    exit(EXIT_SUCCESS);
}

/* The text is valid until the next call. */
static const char *read_log(void) {
    static char text[LONGEST_LOG];
    FILE *file = fopen("log", "re");
    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

void await_success(pid_t process) {
    int status;
    CHECK_EQUAL(waitpid(process, &status, 0), process);
    if (status != 0)
        fputs(read_log(), stderr);
    CHECK_EQUAL(status, 0);
}

void run_host(const char *tier, void (*host)(void)) {
    await_success(start_host(tier, host));
}

bool log_has(const char *text) {
    return strstr(read_log(), text) != NULL;
}

void await_log(const char *text) {
    while (!log_has(text))
        usleep(PAUSE_MICROSECONDS);
}
