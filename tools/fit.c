#include "tools/fit.h"

#include "tools/command.h"

#include <stdio.h>
#include <string.h>

void assume_local_size(const struct fit *fit, size_t size[3]) {
    const struct kernel_signature *kernel = fit->kernel;
    size_t largest[] = {fit->calls->largest_fitting_group(fit->target, kernel, kernel->local_size),
                        1, 1};
    memcpy(size,
           fit->local_size[0]               ? fit->local_size
           : kernel->required_group_size[0] ? kernel->required_group_size
                                            : largest,
           sizeof largest);
}

static size_t group_size(const struct fit *fit) {
    size_t size[3];
    assume_local_size(fit, size);
    return size[0] * size[1] * size[2];
}

static struct memory_need need_of(const struct fit *fit, enum room_kind kind) {
    struct launch_size size = {group_size(fit), fit->kernel->local_size, 0};
    return fit->calls->find_memory_need(fit->target, fit->kernel, size, kind);
}

/* The sizes of pointer arguments are known only at a launch. */
static bool takes_argument_in(const struct kernel_signature *kernel, enum room_kind kind) {
    for (size_t i = 0; kind != IN_PRIVATE && i < kernel->parameter_count; i++)
        if (kernel->parameters[i].space == (kind == IN_CONSTANT ? SPACE_CONSTANT : SPACE_LOCAL))
            return true;
    return false;
}

void print_needs(const struct fit *fit) {
    for (enum room_kind kind = 0; kind < ROOM_KIND_COUNT; kind++) {
        struct memory_need need = need_of(fit, kind);
        if (kind == IN_LOCAL_AND_PRIVATE && need.room == NO_LIMIT)
            continue;
        printf("  %s memory: %zu bytes", need.memory, (size_t)need.size);
        printf(need.room == NO_LIMIT ? ", with no limit" : " of %zu", (size_t)need.room);
        if (kind == IN_PRIVATE && fit->kernel->has_barrier && need.size > 0)
            printf(", as barriers keep %zu work-items at once", group_size(fit));
        printf("%s%s\n", takes_argument_in(fit->kernel, kind) ? ", before its arguments" : "",
               need.size > need.room ? ": TOO MUCH" : "");
    }
}

static bool check_group(const struct fit *fit) {
    const size_t *required = fit->kernel->required_group_size;
    size_t size[3];
    assume_local_size(fit, size);
    if (required[0] && memcmp(size, required, sizeof size) != 0)
        complain("%s requires work-groups of %zu,%zu,%zu", fit->kernel->name, required[0],
                 required[1], required[2]);
    else if (group_size(fit) > fit->target->largest_group)
        complain("%s has work-groups of %zu work-items, and the device allows %u",
                 fit->kernel->name, group_size(fit), fit->target->largest_group);
    else
        return true;
    return false;
}

bool check_needs(const struct fit *fit) {
    bool fits = check_group(fit), is_pe_full = false;
    for (enum room_kind kind = 0; kind < ROOM_KIND_COUNT; kind++) {
        struct memory_need need = need_of(fit, kind);
        if (need.size <= need.room || (kind == IN_LOCAL_AND_PRIVATE && is_pe_full))
            continue;
        complain(MEMORY_NEED_FORMAT, fit->kernel->name, (size_t)need.size, need.memory, need.holder,
                 (size_t)need.room);
        fits = false;
        is_pe_full = true;
    }
    return fits;
}
