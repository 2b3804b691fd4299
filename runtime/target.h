/* What a device allows: its profile's limits, with the host's and the driver's filling the gaps.
 * Any thread may call these. */
#ifndef MANYCL_RUNTIME_TARGET_H
#define MANYCL_RUNTIME_TARGET_H

#include "compiler/jit/options.h"
#include "compiler/program/program.h"
#include "coreemu/driver.h"
#include "model/profile.h"

#define NO_LIMIT UINT64_MAX

/* What a launch needs room in. */
enum room_kind { IN_LOCAL, IN_PRIVATE, IN_LOCAL_AND_PRIVATE, IN_CONSTANT, ROOM_KIND_COUNT };

struct device_target {
    const struct array_driver *driver;
    unsigned pointer_size, lacks;
    unsigned largest_group;
    bool counts_allocations; /* else the host says when memory has run out */
    uint64_t global_memory_size, largest_allocation;
    uint64_t room[ROOM_KIND_COUNT];
};

/* MANYCL_PROFILE's, or else the driver's usual one. Returns how many, up to MAX_DEVICES. */
unsigned load_device_profiles(struct profile *profiles);

struct device_target target_of_profile(const struct profile *profile);

/* NULL if the target's memory cannot be had. */
const struct jit_options *jit_options(const struct device_target *target);

/* A build for the target, to which the caller adds the source. */
struct build_request target_build_request(const struct device_target *target);

/* The names of a list, such as of extensions, that the lacks leave. Spaces part them. */
void filter_names(const char *names, unsigned lacks, char *text, size_t size);

/* What a launch adds to its kernel's own needs. */
struct launch_size {
    uint64_t group_size;
    uint64_t local_size;    /* the kernel's variables and its arguments */
    uint64_t constant_size; /* of buffers that are arguments */
};

struct memory_need {
    const char *memory, *holder; /* for messages, such as "local" and "a PE" */
    uint64_t size, room;
};

/* Takes a kernel's name, and the size, memory, holder and room. */
#define MEMORY_NEED_FORMAT "%s needs %zu bytes of %s memory, and %s has %zu"

struct memory_need find_memory_need(const struct device_target *target,
                                    const struct kernel_signature *signature,
                                    struct launch_size size, enum room_kind kind);

/* The most work-items whose private memory fits a PE, but at least 1. */
unsigned largest_fitting_group(const struct device_target *target,
                               const struct kernel_signature *signature, uint64_t local_size);

#endif
