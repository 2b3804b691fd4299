/* What control groups allow this process, as in a container. */
#ifndef MANYCL_COMMON_CGROUP_H
#define MANYCL_COMMON_CGROUP_H

#include "common/basics.h"

#include <sched.h>

/* Each is the tightest limit of the process's group and those above it, or UINT64_MAX. */
struct cgroup_limits {
    uint64_t cpus;   /* the quota of processor time, rounded up */
    uint64_t memory; /* in bytes */
};

/* Read at the first call. */
struct cgroup_limits cgroup_limits(void);

/* The same for files like /proc/self/cgroup and /proc/self/mountinfo. */
struct cgroup_limits cgroup_read_limits(const char *groups_path, const char *mounts_path);

/* Stores the CPUs that the process may run on. Returns their number, or less if its quota of time
 * is less. */
unsigned usable_cpu_count(cpu_set_t *cpus);

#endif
