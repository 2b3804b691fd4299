#include "scheduler/holds.h"

void holds_clear(struct holds *holds, unsigned pe_count) {
    holds->pe_count = pe_count;
    pe_set_fill(&holds->shared, pe_count);
}

static bool is_own(const struct holds *holds, uint32_t kernel, unsigned pe) {
    return !pe_set_has(&holds->shared, pe) && holds->kernels[pe] == kernel;
}

static bool is_usable(const struct holds *holds, uint32_t kernel, unsigned pe) {
    return pe_set_has(&holds->shared, pe) || holds->kernels[pe] == kernel;
}

unsigned holds_most(const struct holds *holds, uint32_t kernel, const struct pe_set *device) {
    unsigned in_array = 0, in_device = 0;
    for (unsigned pe = 0; pe < holds->pe_count; pe++) {
        in_array += is_usable(holds, kernel, pe);
        in_device += is_usable(holds, kernel, pe) && pe_set_has(device, pe);
    }
    return (unsigned)smaller_of(in_device, in_array - 1);
}

/* From the top, since reservations take PEs from the bottom and programs tend to pin those. */
bool holds_set(struct holds *holds, uint32_t kernel, unsigned count, const struct pe_set *device) {
    if (count > holds_most(holds, kernel, device))
        return false;
    for (unsigned pe = holds->pe_count; pe-- > 0;) {
        if (!is_usable(holds, kernel, pe))
            continue;
        pe_set_add(&holds->shared, pe);
        if (count > 0 && pe_set_has(device, pe)) {
            pe_set_remove(&holds->shared, pe);
            holds->kernels[pe] = kernel;
            count--;
        }
    }
    return true;
}

void holds_view(const struct holds *holds, uint32_t kernel, const struct pe_set *device,
                struct hold_view *view) {
    pe_set_clear(&view->own, holds->pe_count);
    pe_set_clear(&view->usable, holds->pe_count);
    for (unsigned pe = 0; pe < holds->pe_count; pe++) {
        if (pe_set_has(device, pe) && is_usable(holds, kernel, pe))
            pe_set_add(&view->usable, pe);
        if (pe_set_has(device, pe) && is_own(holds, kernel, pe))
            pe_set_add(&view->own, pe);
    }
    view->own_count = pe_set_count_common(&view->own, device, holds->pe_count);
    view->usable_count = pe_set_count_common(&view->usable, device, holds->pe_count);
}

bool holds_confine(const struct hold_view *view, struct job *job, bool may_wait) {
    bool needs_all = job->reserved || job->is_gang;
    unsigned needed = needs_all ? job->pe_count : 1;
    if (pe_set_count_common(job->allowed, &view->usable, needed) < needed)
        return false;
    if (job->reserved && pe_set_count_common(job->allowed, job->allowed, needed + 1) == needed)
        return true; /* pinned */
    job->allowed = &view->usable;
    if (view->own_count == 0) {
        job->pe_count = (unsigned)smaller_of(job->pe_count, view->usable_count);
        return true;
    }
    if (!needs_all)
        job->pe_count = (unsigned)smaller_of(job->pe_count, view->own_count);
    if (job->pe_count <= view->own_count) {
        job->reserved = true;
        job->is_gang = false;
    }
    /* The launch that has the held PEs may be waiting for this one. */
    if (may_wait || job->pe_count > view->own_count)
        job->preferred = &view->own;
    else
        job->allowed = &view->own;
    return true;
}
