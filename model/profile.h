/* Array profiles: what the timing model knows of a PE array. docs/profiles.md gives the text form.
 *
 * A profile is a plain value that may be copied. Any thread may call these. */
#ifndef MANYCL_MODEL_PROFILE_H
#define MANYCL_MODEL_PROFILE_H

#include "abi/counts.h"
#include "common/quantity.h"

enum {
    PROFILE_VERSION = 1,
    PROFILE_MOST_CLASSES = 8,
    PROFILE_NAME_SIZE = 48,
    PROFILE_TEXT_SIZE = 16384,
    MILLICYCLES_PER_CYCLE = 1000,
    HUNDRED_PERCENT = 1000,
};

/* Modelled time is a whole number of picoseconds, so that it is the same on every machine. */
typedef uint64_t picoseconds;

struct pe_energy {
    uint64_t of_operation[OPERATION_KIND_COUNT], of_access; /* femtojoules */
    uint64_t busy_power, idle_power;                        /* nanowatts, on top of those */
};

/* PEs that are alike. */
struct pe_class {
    char name[PROFILE_NAME_SIZE];
    uint64_t count; /* may be 0 after profile_resize */
    uint64_t clock; /* Hz */
    uint64_t millicycles[OPERATION_KIND_COUNT];
    uint64_t access_millicycles; /* of a load or store in global memory, stalls aside */
    uint64_t item_millicycles;   /* of starting and ending a work-item */
    struct pe_energy energy;
};

struct memory_profile {
    uint64_t size;       /* bytes; not used for shared memory */
    picoseconds latency; /* a PE stalls this long for each burst that it reads */
    uint64_t burst;      /* bytes */
    uint64_t bandwidth;  /* bytes a second, for all users together; 0 for no limit */
    uint64_t write_cost; /* of a byte, in parts of HUNDRED_PERCENT of a read's */
    /* The bandwidth when each burst is in another page; 0 if that makes no difference. */
    uint64_t scattered_bandwidth, page;
    uint64_t byte_energy; /* femtojoules */
};

/* A PE's own has only the first two. */
struct cache_profile {
    uint64_t size, line; /* bytes; the size is 0 if there is no cache */
    picoseconds latency;
    uint64_t bandwidth, write_cost, byte_energy;
};

/* How a PE's loads and stores leave it. */
struct port_profile {
    uint64_t outstanding_reads;
    uint64_t open_bursts;     /* the latest ones, which later accesses may share */
    uint64_t write_bandwidth; /* 0 for no limit */
};

struct atomic_profile {
    uint64_t line;
    picoseconds turn;
};

struct dma_profile {
    picoseconds setup;  /* of each transfer */
    uint64_t bandwidth; /* bytes a second, of each channel; 0 for no limit */
    uint64_t channels;  /* 1, or 2 for one in each direction */
};

/* Each PE's engine for asynchronous copies. */
struct engine_profile {
    picoseconds setup;
    uint64_t bandwidth;       /* 0 for no limit */
    uint64_t write_bandwidth; /* 0 for the same */
};

/* What a kernel may use. The live device obeys these, and the model does not look at them. */
struct target_limits {
    uint64_t address_bits;
    uint64_t has_doubles, has_longs, has_images;
    /* Bytes, where 0 leaves the limit to the host. */
    uint64_t constant_memory_size, global_memory_size, largest_allocation;
    uint64_t private_memory_size; /* for all the work-items that a PE holds at once */
    uint64_t pe_memory_size;      /* for local and private memory together */
};

struct profile {
    char name[PROFILE_NAME_SIZE];
    struct target_limits limits;
    uint64_t local_memory_size, largest_group;
    picoseconds launch_time;
    uint64_t queueing; /* the delay at a resource that is just saturated, as for a write's cost */
    unsigned class_count;
    struct pe_class classes[PROFILE_MOST_CLASSES]; /* PEs are numbered class by class */
    struct memory_profile shared_memory;           /* the host's, which every PE can reach */
    struct memory_profile array_memory;            /* its size is 0 if there is none */
    struct dma_profile dma;                        /* between the two */
    struct port_profile port;
    struct engine_profile pe_dma;
    struct cache_profile pe_cache, shared_cache;
    struct atomic_profile atomics;
};

/* One line for a person, such as "small.profile:7: ...". */
struct profile_error {
    char message[1280];
};

/* `origin` names the text in messages. After a failure, `profile` is as it was. */
bool profile_parse(const char *text, size_t length, const char *origin, struct profile *profile,
                   struct profile_error *error);

struct profile_value {
    enum quantity quantity;
    uint64_t amount;
};

/* Changes one setting, and gives its new value. `key` is SECTION.SETTING, or a setting from before
 * the first section. The section "pe" is every class, and a class's name is that one. */
bool profile_change(struct profile *profile, const char *key, const char *text,
                    struct profile_value *value, struct profile_error *error);

/* `name` is a file's path, or else the name of a shipped profile. */
bool profile_load(const char *name, struct profile *profile, struct profile_error *error);

/* Loads a comma-separated list into room for MAX_DEVICES. Returns how many, or 0 on failure. */
unsigned profile_load_list(const char *list, struct profile *profiles, struct profile_error *error);

/* What stands in when none is given: the shipped "uniform", with this many PEs. */
void profile_default(struct profile *profile, unsigned pe_count);

/* Text that profile_parse reads back to the same profile. */
void profile_format(const struct profile *profile, char text[PROFILE_TEXT_SIZE]);

unsigned profile_pe_count(const struct profile *profile);

/* The same array with another number of PEs. Classes keep their proportions. */
void profile_resize(struct profile *profile, unsigned pe_count);

/* The index of a PE's class. */
unsigned profile_class_of(const struct profile *profile, unsigned pe);

static inline bool profile_has_array_memory(const struct profile *profile) {
    return profile->array_memory.size > 0;
}

#endif
