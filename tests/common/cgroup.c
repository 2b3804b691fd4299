/* The limits of control groups, from made-up hierarchies in the working directory. */
#include "common/cgroup.h"
#include "tests/check.h"

#include <sys/stat.h>

static const struct {
    const char *path, *text; /* no text makes a folder */
} tree[] = {
    {"v 2", NULL},
    {"v 2/pod", NULL},
    {"v 2/pod/cpu.max", "250000 100000\n"},
    {"v 2/pod/memory.max", "3000\n"},
    {"v 2/pod/job", NULL},
    {"v 2/pod/job/cpu.max", "max 100000\n"},
    {"v 2/pod/job/memory.max", "2000\n"},
    {"v 2/free", NULL},
    {"v 2/free/memory.max", "max\n"},
    {"cpu", NULL},
    {"cpu/cpu.cfs_quota_us", "50000\n"},
    {"cpu/cpu.cfs_period_us", "100000\n"},
    {"cpu/job", NULL},
    {"cpu/job/cpu.cfs_quota_us", "-1\n"},
    {"cpu/job/cpu.cfs_period_us", "100000\n"},
    {"memory", NULL},
    {"memory/memory.limit_in_bytes", "9223372036854771712\n"},
    {"memory/job", NULL},
    {"memory/job/memory.limit_in_bytes", "5000\n"},
    {"mounts", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
               "21 20 0:1 / v\\0402 rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
               "22 20 0:2 /box cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
               "23 20 0:3 /box memory rw - cgroup cgroup rw,memory\n"
               "cut short\n"},
};

static const struct {
    const char *groups;
    struct cgroup_limits limits;
} cases[] = {
    {"0::/pod/job\n", {3, 2000}},
    {"0::/pod/absent\n", {3, 3000}},
    {"0::/free\n", {UINT64_MAX, UINT64_MAX}},
    {"0::/\n", {UINT64_MAX, UINT64_MAX}},
    {"3:memory:/box/job\n2:cpu,cpuacct:/box/job\n0::/\n", {1, 5000}},
    {"2:cpu,cpuacct:/box\n0::/pod\n", {1, 3000}},
    {"2:cpu,cpuacct:/boxes\n1:cpuset:/box\n", {UINT64_MAX, UINT64_MAX}},
    {"nonsense", {UINT64_MAX, UINT64_MAX}},
};

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(tree); i++) {
        if (tree[i].text)
            write_file(tree[i].path, tree[i].text);
        else
            mkdir(tree[i].path, S_IRWXU);
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("groups", cases[i].groups);
        struct cgroup_limits limits = cgroup_read_limits("groups", "mounts");
        CHECK_EQUAL(limits.cpus, cases[i].limits.cpus);
        CHECK_EQUAL(limits.memory, cases[i].limits.memory);
    }
    CHECK(cgroup_read_limits("absent", "absent").cpus == UINT64_MAX);
    return 0;
}
