/* The checker: it judges what checked code does (abi/check.h), and reports faults on stderr.
 * Any thread may call, holding no lock. */
#ifndef MANYCL_CHECKER_CHECKER_H
#define MANYCL_CHECKER_CHECKER_H

#include "abi/check.h"
#include "checker/predecessors.h"

struct checked_launch;

/* What a pointer or image parameter is set to. Zeroed, it is a null pointer. */
struct checked_argument {
    const void *storage; /* stands for the allocation, which other arguments may share */
    char *start;
    uint64_t local_offset; /* in place of the two above */
    uint64_t size;
    bool is_read_only, is_write_only;
    const struct kernel_image *image;
};

struct checked_request {
    struct check_map *map;
    const struct checked_argument *arguments; /* by parameter */
    /* The SVM allocations, by address, which pointers of unknown origin may also reach. */
    const struct checked_argument *shared;
    size_t shared_count;
    unsigned pe_count; /* above every PE's id */
    /* The map must last until the checker calls this, which may be long after the launch. */
    void (*release)(void *owner);
    void *owner;
};

/* Sets the launch's `check` and `check_state`. Its geometry must be settled. Returns NULL, without
 * a call of `release`, if memory runs out or the launch is too large to check. */
struct checked_launch *checked_launch_create(const struct checked_request *request,
                                             struct kernel_launch *kernel);

/* For a launch that did not run. */
void checked_launch_destroy(struct checked_launch *launch);

/* Two commands race if neither is among the other's predecessors, whenever they happened to run.
 * The one that finishes later is at fault. These two take a command that has just run, add it to
 * its own predecessors, and return whether it was free of errors. The first takes over the launch.
 */
bool checker_finish_launch(struct checked_launch *launch, struct predecessors *predecessors);

/* The rows that a copy or fill reads or writes. */
struct checked_box {
    const void *storage; /* NULL if the checker is to ignore them */
    char *start;
    size_t row_pitch, slice_pitch;
};

struct checked_transfer {
    struct checked_box source, target;
    size_t width, rows, slices;
};

bool checker_finish_transfer(const struct checked_transfer *transfer,
                             struct predecessors *predecessors);

/* Lets go of finished commands: those that every future one will follow, and what they did to
 * storage that is being freed. */
void checker_forget_commands(const struct predecessors *settled);
void checker_forget_storage(const void *storage);

#endif
