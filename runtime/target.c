#include "runtime/target.h"

#include "common/cgroup.h"
#include "common/log.h"
#include "runtime/call.h"
#include "runtime/observer.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    /* What OpenCL asks of a device with the full profile. */
    FULL_LOCAL_MEMORY = 32 << 10,
    FULL_CONSTANT_MEMORY = 64 << 10,
    FULL_ALLOCATION = 128 << 20,
    FULL_ALLOCATION_SINCE_3_0 = 32 << 20,
    /* No full device need offer more, and differences of 32-bit pointers stay exact within it. */
    LARGE_ALLOCATION = 1 << 30,
};

static struct {
    const struct array_driver *asked, *driver;
    uint64_t memory_size;
    struct target cross_target;
    struct jit_options options, options_for_32_bits;
} host;

/* Checks and counts are made on the host, so the default driver stands in, with the same limits. */
static void choose_driver(void) {
    host.asked = host.driver = array_driver_of(settings_get()->driver);
    observers_choose();
    if (!host.asked->toolchain || !observers.instrumentation)
        return;
    host.driver = array_driver_of(DRIVER_DEFAULT);
    log_warn("checking and recording run on the host's threads, whatever MANYCL_DRIVER says");
}

static const struct target *choose_instruction_set(void) {
    if (host.driver->toolchain) {
        target_from_toolchain(&host.cross_target, host.driver->toolchain);
        return &host.cross_target;
    }
    const struct target *target = target_find(settings_get()->isa);
    if (target)
        return target;
    target = target_find(ISA_AUTO);
    log_warn("MANYCL_ISA names an instruction set that this host lacks; using %s", target->name);
    return target;
}

static void describe_host(void) {
    choose_driver();
    host.memory_size =
        smaller_of((uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
                   cgroup_limits().memory);
}

static void read_options(void) {
    const struct settings *settings = settings_get();
    host.options = (struct jit_options){
        .target = choose_instruction_set(),
        .tier = settings->tier,
        .width = settings->coalesce_width,
        .is_cancellable = settings->time_limit && !host.driver->toolchain, /* which interrupts */
        .validates = settings->dumps_ir || settings->log,
        .dumps_ir = settings->dumps_ir,
        .dumps_c = settings->dumps_c,
        .cache_folder = settings->cache_folder,
        .search_path = settings->search_path,
    };
}

static void know_host(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_host);
}

static void open_device_memory(void) {
    host.options_for_32_bits = host.options;
    host.options_for_32_bits.device_memory = host.driver->device_memory();
}

const struct jit_options *jit_options(const struct device_target *target) {
    static pthread_once_t options_once = PTHREAD_ONCE_INIT, memory_once = PTHREAD_ONCE_INIT;
    pthread_once(&options_once, read_options);
    if (target->pointer_size == sizeof(void *))
        return &host.options;
    pthread_once(&memory_once, open_device_memory);
    return host.options_for_32_bits.device_memory ? &host.options_for_32_bits : NULL;
}

unsigned load_device_profiles(struct profile *profiles) {
    know_host();
    const char *list = settings_get()->profiles;
    struct profile_error error;
    unsigned count = list ? profile_load_list(list, profiles, &error) : 0;
    if (list && count == 0)
        log_warn("ignoring MANYCL_PROFILE: %s", error.message);
    return count ? count : profile_load(host.asked->usual_profile, profiles, &error);
}

static uint64_t or_else(uint64_t given, uint64_t otherwise) {
    return given ? given : otherwise;
}

static void size_global_memory(struct device_target *target, const struct target_limits *limits) {
    bool is_32_bit = target->pointer_size == 4;
    uint64_t size = or_else(limits->global_memory_size, host.memory_size);
    size = is_32_bit ? smaller_of(size, host.asked->most_memory) : size;
    uint64_t usual =
        limits->global_memory_size ? size : larger_of(round_up(size / 4, 1 << 20), FULL_ALLOCATION);
    uint64_t largest = or_else(limits->largest_allocation, usual);
    target->counts_allocations = limits->global_memory_size || is_32_bit;
    target->global_memory_size = size;
    target->largest_allocation =
        smaller_of(largest, smaller_of(target->counts_allocations ? size : NO_LIMIT,
                                       is_32_bit ? LARGE_ALLOCATION : NO_LIMIT));
}

static bool has_full_profile(const struct device_target *target) {
    uint64_t least = larger_of(smaller_of(target->global_memory_size / 4, LARGE_ALLOCATION),
                               has_version_3_0() ? FULL_ALLOCATION_SINCE_3_0 : FULL_ALLOCATION);
    return !(target->lacks & LACKS_LONGS) && target->room[IN_LOCAL] >= FULL_LOCAL_MEMORY &&
           target->room[IN_CONSTANT] >= FULL_CONSTANT_MEMORY && target->largest_allocation >= least;
}

/* Images that are chosen at run time go through the host's own descriptors, which PEs of another
 * instruction set cannot reach. */
struct device_target target_of_profile(const struct profile *profile) {
    know_host();
    const struct target_limits *limits = &profile->limits;
    bool is_32_bit = limits->address_bits == 32 || host.asked->toolchain;
    uint64_t pe_memory = or_else(limits->pe_memory_size, NO_LIMIT);
    struct device_target target = {
        .driver = host.driver,
        .pointer_size = is_32_bit ? 4 : 8,
        .lacks = (limits->has_doubles ? 0 : LACKS_DOUBLES) | (limits->has_longs ? 0 : LACKS_LONGS) |
                 (is_32_bit ? LACKS_LONG_ATOMICS : 0) |
                 (limits->has_images && !host.asked->toolchain ? 0 : LACKS_IMAGES),
        .largest_group = (unsigned)profile->largest_group,
        .room = {[IN_LOCAL] = smaller_of(profile->local_memory_size, pe_memory),
                 [IN_PRIVATE] =
                     smaller_of(or_else(limits->private_memory_size, NO_LIMIT), pe_memory),
                 [IN_LOCAL_AND_PRIVATE] = pe_memory,
                 [IN_CONSTANT] = or_else(limits->constant_memory_size, NO_LIMIT)},
    };
    size_global_memory(&target, limits);
    target.lacks |= has_full_profile(&target) ? 0 : LACKS_FULL_PROFILE;
    return target;
}

struct build_request target_build_request(const struct device_target *target) {
    return (struct build_request){.device_version = settings_get()->cl_version,
                                  .pointer_size = target->pointer_size,
                                  .lacks = target->lacks};
}

void filter_names(const char *names, unsigned lacks, char *text, size_t size) {
    size_t used = 0;
    *text = '\0';
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        if (!(lacks & lacks_that_remove(name)) && used < size)
            used += (size_t)snprintf(text + used, size - used, used ? " %s" : "%s", name);
    }
}

/* A PE runs work-items one after another, and keeps them all only if they meet at barriers. */
struct memory_need find_memory_need(const struct device_target *target,
                                    const struct kernel_signature *signature,
                                    struct launch_size size, enum room_kind kind) {
    uint64_t private_size =
        signature->private_size * (signature->has_barrier ? size.group_size : 1);
    struct memory_need needs[ROOM_KIND_COUNT] = {
        [IN_LOCAL] = {"local", "a PE", .size = size.local_size},
        [IN_PRIVATE] = {"private", "a PE", .size = private_size},
        [IN_LOCAL_AND_PRIVATE] = {"local and private", "a PE",
                                  .size = size.local_size + private_size},
        [IN_CONSTANT] = {"constant", "the device",
                         .size = signature->constant_size + size.constant_size},
    };
    needs[kind].room = target->room[kind];
    return needs[kind];
}

unsigned largest_fitting_group(const struct device_target *target,
                               const struct kernel_signature *signature, uint64_t local_size) {
    if (!signature->has_barrier || signature->private_size == 0)
        return target->largest_group;
    uint64_t shared = target->room[IN_LOCAL_AND_PRIVATE];
    uint64_t room = smaller_of(target->room[IN_PRIVATE], shared - smaller_of(local_size, shared));
    return (unsigned)larger_of(smaller_of(room / signature->private_size, target->largest_group),
                               1);
}
