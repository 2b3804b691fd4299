/* Version 2 has one hierarchy for all controllers, and version 1 has several. A system may have
 * both. A container's mount often shows only its own part of a hierarchy. Paths are on the heap,
 * since this runs on a caller's thread, whose stack may be tiny. */
#include "common/cgroup.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOUNT_ROOT = 3, MOUNT_POINT, MOST_MOUNT_FIELDS = 16 };

struct mount {
    char *root, *point;
    const char *controller; /* "" for version 2 */
};

/* The word at `index` in a file of one line. 0 if it is missing, "max" or negative. */
static uint64_t read_number(const char *folder, const char *name, int index) {
    char *path, line[64] = "";
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return 0;
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return 0;
    const char *word = fgets(line, sizeof line, file);
    fclose(file);
    if (word && index > 0)
        word = strchr(word, ' ');
    long long number = word ? strtoll(word, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : 0;
}

static void tighten(uint64_t *limit, uint64_t amount, uint64_t unit) {
    if (amount && unit)
        *limit = smaller_of(*limit, divide_rounding_up(amount, unit));
}

static void read_group(const char *folder, const char *controller, struct cgroup_limits *limits) {
    if (strcmp(controller, "cpu") == 0) {
        tighten(&limits->cpus, read_number(folder, "cpu.cfs_quota_us", 0),
                read_number(folder, "cpu.cfs_period_us", 0));
    } else if (strcmp(controller, "memory") == 0) {
        tighten(&limits->memory, read_number(folder, "memory.limit_in_bytes", 0), 1);
    } else {
        tighten(&limits->cpus, read_number(folder, "cpu.max", 0),
                read_number(folder, "cpu.max", 1));
        tighten(&limits->memory, read_number(folder, "memory.max", 0), 1);
    }
}

/* Lists are separated by commas. Only the empty list holds "". */
static bool list_holds(const char *list, const char *item) {
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return true;
        if (!list[length])
            return false;
    }
}

/* Reads the group and each above it that the mount shows. */
static void read_lineage(const struct mount *mount, const char *group,
                         struct cgroup_limits *limits) {
    size_t hidden = strcmp(mount->root, "/") == 0 ? 0 : strlen(mount->root);
    if (strncmp(group, mount->root, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
        return;
    const char *rest = strcmp(group + hidden, "/") == 0 ? "" : group + hidden;
    char *folder;
    if (strncmp(rest, "/../", 4) == 0 || asprintf(&folder, "%s%s", mount->point, rest) < 0)
        return;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + strlen(mount->point), '/')) {
        *end = '\0';
        read_group(folder, mount->controller, limits);
    }
    free(folder);
}

/* A line of `groups` is "number:controllers:path". */
static void read_mount(const struct mount *mount, FILE *groups, struct cgroup_limits *limits) {
    char *line = NULL;
    size_t size;
    for (rewind(groups); getline(&line, &size, groups) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && list_holds(controllers, mount->controller))
            read_lineage(mount, group, limits);
    }
    free(line);
}

/* The list of mounts spells spaces and backslashes as three octal digits. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(is_escape ? strtol((char[]){from[1], from[2], from[3], 0}, NULL, 8) : *from);
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return path;
}

/* The line's last three fields are the file system's type, its source and its options. */
static void read_mount_line(char *line, FILE *groups, struct cgroup_limits *limits) {
    char *fields[MOST_MOUNT_FIELDS];
    size_t count = 0;
    for (char *rest = strsep(&line, "\n"); rest && count < COUNT_OF(fields);)
        fields[count++] = strsep(&rest, " ");
    if (count <= MOUNT_POINT + 3)
        return;
    const char *type = fields[count - 3], *options = fields[count - 1];
    struct mount mount = {unescape(fields[MOUNT_ROOT]), unescape(fields[MOUNT_POINT]), ""};
    if (strcmp(type, "cgroup2") == 0)
        read_mount(&mount, groups, limits);
    static const char *const controllers[] = {"cpu", "memory"};
    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        mount.controller = controllers[i];
        if (strcmp(type, "cgroup") == 0 && list_holds(options, mount.controller))
            read_mount(&mount, groups, limits);
    }
}

struct cgroup_limits cgroup_read_limits(const char *groups_path, const char *mounts_path) {
    struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *groups = fopen(groups_path, "re");
    if (!groups)
        return limits;
    FILE *mounts = fopen(mounts_path, "re");
    if (mounts) {
        char *line = NULL;
        for (size_t size; getline(&line, &size, mounts) > 0;)
            read_mount_line(line, groups, &limits);
        free(line);
        fclose(mounts);
    }
    fclose(groups);
    return limits;
}

static struct cgroup_limits own_limits;

static void read_own_limits(void) {
    own_limits = cgroup_read_limits("/proc/self/cgroup", "/proc/self/mountinfo");
}

struct cgroup_limits cgroup_limits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_limits);
    return own_limits;
}

unsigned usable_cpu_count(cpu_set_t *cpus) {
    if (sched_getaffinity(getpid(), sizeof *cpus, cpus) != 0) {
        long online = sysconf(_SC_NPROCESSORS_ONLN);
        for (int cpu = 0; cpu == 0 || (cpu < online && cpu < CPU_SETSIZE); cpu++)
            CPU_SET(cpu, cpus);
    }
    return (unsigned)smaller_of((unsigned)CPU_COUNT(cpus), cgroup_limits().cpus);
}
