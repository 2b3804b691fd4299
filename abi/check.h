/* Checked mode: what instrumented code and the checker agree on.
 *
 * Checked code runs one work-item at a time, in the order of their numbers within the group, each
 * until its next barrier. Each work-item has a `struct check_item`. At a *site*, a place that needs
 * checking, it fills that in and calls kernel_launch.check. */
#ifndef MANYCL_ABI_CHECK_H
#define MANYCL_ABI_CHECK_H

#include "abi/kernel.h"

#include <stdbool.h>

enum {
    CHECK_MOST_PARTS = 16,      /* the components of the widest vector */
    CHECK_LARGEST_ACCESS = 128, /* its bytes */
    CHECK_UNKNOWN_OBJECT = 0,
};

/* These are also the values of the CLK_ constants of OpenCL C. */
enum { CHECK_LOCAL_FENCE = 1, CHECK_GLOBAL_FENCE = 2 };

enum check_space { CHECK_PRIVATE, CHECK_GLOBAL, CHECK_CONSTANT, CHECK_LOCAL };

/* A variable, or what an argument points to. Accesses must stay within one. */
struct check_object {
    const char *name; /* NULL for the program's constant data as a whole */
    enum check_space space;
    bool is_argument; /* then its launch gives it a size, and a space if it is not local */
    /* An argument's place in the argument block, and a variable's in local memory or the constant
     * data. For a private variable, its index in check_item.private_addresses or SIZE_MAX. */
    uint64_t offset, size;
};

enum check_action {
    CHECK_BEGIN,   /* the work-item starts: `pe`, `group` and `index` are set */
    CHECK_BARRIER, /* it is about to wait at a barrier */
    CHECK_END,     /* it has finished, in a kernel that has barriers or copies */
    CHECK_COPY,    /* it starts the asynchronous copy that `copy` gives */
    CHECK_WAIT,    /* the barrier that comes next ends the copies of `copy.event` */
    /* `address` is given, and is replaced by one that is safe to use. A read of local memory gets
     * `origins` too. */
    CHECK_LOAD,
    CHECK_UPDATE, /* an atomic function */
    CHECK_STORE,  /* the checker stores `value`, whose `origins` are given for local memory */
    CHECK_IMAGE,  /* `address` is the request of an image function that is about to be called */
    /* The code has itself found an access bad, and `address` is the offset. `value` is zeroed, to
     * be used in its place unless `is_tolerated` is set. */
    CHECK_REFUSAL,
    CHECK_USE, /* a value from unwritten memory, whose origin is `used`, is about to take effect */
};

/* How an access takes part in races. */
enum check_role {
    CHECK_READS,
    CHECK_WRITES,
    CHECK_UPDATES, /* atomically */
    CHECK_POLLS,   /* a volatile read that watches what atomics do */
    CHECK_ROLE_COUNT
};

/* What one call of an image function touches. */
struct check_pixels {
    const struct kernel_image *image;
    bool is_outside;  /* where the specification defines no result */
    int32_t place[3]; /* if it is outside: its coordinates */
    unsigned count;
    char *addresses[8];
    unsigned char written[16]; /* the new pixel */
};

typedef void check_pixel_finder(const void *request, struct check_pixels *pixels);

struct check_site {
    const char *file;
    uint32_t line;
    enum check_action action;
    enum check_role role;
    enum check_space space;
    uint32_t object; /* unless known here, it is in check_item.object or else found by address */
    uint8_t size, alignment;
    uint8_t part_size, part_count; /* which leave out the padding of a vector of three */
    uint8_t fences;                /* of a barrier */
    bool is_raw;                   /* a word of a copy, which may hold padding */
    bool is_async;                 /* an asynchronous copy makes the access */
    bool replaces;                 /* an update whose new value owes nothing to the old */
    check_pixel_finder *find_pixels;
    atomic_uint reported; /* the checker's: a bit for each kind of fault */
};

/* The sites and objects of one piece of code. Object 0 stands for none. */
struct check_map {
    const char *kernel_name;
    struct check_site *sites;
    struct check_object *objects;
    size_t site_count, object_count;
};

/* Its site's part_size is that of an element, and its space is that of the destination. */
struct check_copy {
    char *destination, *source;
    uint64_t count, stride; /* in elements; the stride is for the side in global memory */
    uint64_t event;
};

/* An *origin* tells which read of unwritten local memory a value comes from. It is 0 for a value
 * that comes from none, and is otherwise opaque to the code. */
struct check_item {
    uint32_t site, object;
    char *address;
    struct pe_context *pe;
    uint64_t group;
    uint32_t index;         /* within the group */
    uint32_t refusal_count; /* the checker's */
    void *watcher;          /* likewise */
    uint64_t used;
    uint32_t is_tolerated;
    struct check_copy copy;
    unsigned char value[CHECK_LARGEST_ACCESS];
    uint64_t origins[CHECK_MOST_PARTS];
    char *private_addresses[]; /* of the variables that a pointer of unknown object may reach */
};

#endif
