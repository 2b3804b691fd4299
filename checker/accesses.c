/* Where checked code calls in. Finds each access's object, and refuses those that are bad. */
#include "checker/reports.h"

#include <string.h>

/* A refused read gives zeros, and a loop that looks for something else would never end. */
enum { MOST_REFUSALS = 1000000 };

/* Refusing */

static void divert(struct check_item *item) {
    memset(item->value, 0, sizeof item->value);
    memset(item->origins, 0, sizeof item->origins);
    item->address = (char *)item->value;
}

static void count_refusal(struct watcher *watcher, struct check_item *item) {
    struct checked_launch *launch = watcher->launch;
    if (++item->refusal_count < MOST_REFUSALS && !launch->was_stopped)
        return;
    atomic_store(&item->pe->cancel, 1);
    if (!atomic_exchange(&launch->was_stopped, true))
        log_fault("kernel %s: stopped, as one work-item has made %d bad accesses",
                  launch->map->kernel_name, MOST_REFUSALS);
}

static inline bool fits(const struct check_site *site, uint64_t offset, uint64_t size) {
    return offset < size && size - offset >= site->size;
}

static inline bool is_aligned(const struct check_site *site, uint64_t offset) {
    return (offset & (site->alignment - 1U)) == 0;
}

static inline bool is_forbidden(const struct bound_object *object, const struct check_site *site) {
    return object->forbidden_roles >> site->role & 1;
}

static inline bool allows(const struct bound_object *object, const struct check_site *site,
                          uint64_t offset) {
    return fits(site, offset, object->size) && is_aligned(site, offset) &&
           !is_forbidden(object, site);
}

/* Returns whether the access is to be made all the same, as it would be with no checks. */
static bool report_faults(struct watcher *watcher, const struct check_item *item, uint32_t object,
                          uint64_t offset) {
    struct instance instance = instance_of_item(watcher, item);
    const struct check_site *site = site_of(instance);
    const enum report_level *levels = watcher->launch->levels;
    struct target target = {object, (int64_t)offset, site->size};
    if (!fits(site, offset, object_of(watcher, object)->size)) {
        report_bad_access(instance, target, FAULT_OUT_OF_BOUNDS);
        return false;
    }
    if (!is_aligned(site, offset)) {
        report_bad_access(instance, target, FAULT_MISALIGNED);
        /* A misaligned atomic would end the process on some hosts. */
        if (levels[REPORT_ALIGNMENT] == LEVEL_ERROR || site->action == CHECK_UPDATE)
            return false;
    }
    if (!is_forbidden(object_of(watcher, object), site))
        return true;
    report_bad_access(instance, target, FAULT_FORBIDDEN);
    return levels[REPORT_FLAGS] != LEVEL_ERROR;
}

/* Returns false if the access is tolerated. */
__attribute__((cold)) static bool refuse(struct watcher *watcher, struct check_item *item,
                                         uint32_t object, uint64_t offset) {
    if (report_faults(watcher, item, object, offset))
        return false;
    count_refusal(watcher, item);
    divert(item);
    return true;
}

/* The code takes the origins of a bad access from the item, even if it is tolerated. */
static void answer_refusal(struct watcher *watcher, struct check_item *item,
                           const struct check_site *site) {
    memset(item->origins, 0, sizeof item->origins);
    item->is_tolerated = !refuse(watcher, item, site->object, (uintptr_t)item->address);
}

/* Pointers whose object shows only at run time */

static bool can_be_reached(const struct watcher *watcher, const struct check_site *site,
                           uint32_t number) {
    const struct check_map *map = watcher->launch->map;
    if (number == CHECK_UNKNOWN_OBJECT || number >= map->object_count)
        return false;
    /* A const global variable is kept with the constant ones. */
    const struct check_object *object = &map->objects[number];
    bool may_be_global =
        object->space == CHECK_CONSTANT && !object->is_argument && site->action == CHECK_LOAD;
    return (object->space == site->space || (site->space == CHECK_GLOBAL && may_be_global)) &&
           object->offset != SIZE_MAX && !watcher->objects[number].image;
}

/* Gives a private variable the address that it has for this work-item. */
static const struct bound_object *locate(struct watcher *watcher, const struct check_item *item,
                                         uint32_t number) {
    const struct check_object *object = &watcher->launch->map->objects[number];
    if (object->space == CHECK_PRIVATE)
        watcher->objects[number].start = item->private_addresses[object->offset];
    return &watcher->objects[number];
}

static inline uint64_t offset_in(const struct bound_object *object, const char *address) {
    return (uintptr_t)address - (uintptr_t)object->start;
}

/* A pointer whose object is unknown is accepted if the access fits any object. */
static uint32_t find_object(struct watcher *watcher, const struct check_item *item,
                            const struct check_site *site) {
    if (can_be_reached(watcher, site, item->object)) {
        locate(watcher, item, item->object);
        return item->object;
    }
    uint32_t holder = CHECK_UNKNOWN_OBJECT;
    for (uint32_t number = 1; number < watcher->launch->map->object_count; number++) {
        if (!can_be_reached(watcher, site, number))
            continue;
        const struct bound_object *object = locate(watcher, item, number);
        uint64_t offset = offset_in(object, item->address);
        if (allows(object, site, offset))
            return number;
        if (offset < object->size && holder == CHECK_UNKNOWN_OBJECT)
            holder = number;
    }
    uint32_t shared = is_shared_space(site->space)
                          ? shared_object_holding(watcher->launch, (uintptr_t)item->address)
                          : CHECK_UNKNOWN_OBJECT;
    if (shared && (!holder || allows(object_of(watcher, shared), site,
                                     offset_in(object_of(watcher, shared), item->address))))
        return shared;
    return holder;
}

/* Sites */

static void check_access(struct watcher *watcher, struct check_item *item,
                         const struct check_site *site) {
    uint32_t number = site->object ? site->object : find_object(watcher, item, site);
    const struct bound_object *object = object_of(watcher, number);
    uint64_t offset = offset_in(object, item->address);
    if (!allows(object, site, offset) && refuse(watcher, item, number, offset))
        return;
    struct access access = {item,
                            site,
                            number,
                            item->address,
                            site->size,
                            (unsigned)site->part_count * site->part_size,
                            site->action == CHECK_STORE ? item->value : NULL};
    if (site->space == CHECK_LOCAL)
        exchange_origins(watcher, object->region, site, item);
    /* Such an access is not also a race, or a read of unwritten memory. */
    bool is_early = watcher->copy_count > 0 && disturbs_copy(watcher, &access);
    if (is_early)
        memset(item->origins, 0, sizeof item->origins);
    if (object->region && !is_early)
        watch_access(watcher, object->region, &access);
    else if (access.stored)
        store_bytes(&access);
}

/* One image may be two arguments, one for each role. */
static uint32_t find_image(const struct watcher *watcher, const struct kernel_image *image,
                           enum check_role role) {
    for (uint32_t number = 1; number < watcher->launch->map->object_count; number++)
        if (watcher->objects[number].image == image && watcher->objects[number].roles >> role & 1)
            return number;
    return CHECK_UNKNOWN_OBJECT;
}

/* The image functions themselves never go outside an image. */
static void check_image(struct watcher *watcher, struct check_item *item,
                        const struct check_site *site) {
    struct check_pixels pixels;
    site->find_pixels(item->address, &pixels);
    uint32_t number = find_image(watcher, pixels.image, site->role);
    if (number == CHECK_UNKNOWN_OBJECT)
        return;
    if (pixels.is_outside) {
        report_bad_pixel(instance_of_item(watcher, item), number, pixels.place);
        count_refusal(watcher, item);
        return;
    }
    unsigned size = pixels.image->pixel_size;
    const unsigned char *stored = site->role == CHECK_WRITES ? pixels.written : NULL;
    for (unsigned i = 0; i < pixels.count; i++)
        watch_access(watcher, watcher->objects[number].region,
                     &(struct access){item, site, number, pixels.addresses[i], size, size, stored});
}

static void begin_item(struct checked_launch *launch, struct check_item *item) {
    item->refusal_count = 0;
    item->watcher = find_watcher(launch, item->pe);
    if (!item->watcher)
        atomic_store(&item->pe->cancel, 1);
    else if (item->index == 0)
        begin_group(item->watcher, item);
}

void check_at_site(void *check_state, struct check_item *item) {
    struct checked_launch *launch = check_state;
    const struct check_site *site = &launch->map->sites[item->site];
    if (site->action == CHECK_BEGIN) {
        begin_item(launch, item);
        return;
    }
    struct watcher *watcher = item->watcher;
    if (!watcher) {
        divert(item); /* until the code sees that it is cancelled */
        return;
    }
    switch (site->action) {
    case CHECK_BARRIER:
    case CHECK_END: note_stop(watcher, item); break;
    case CHECK_IMAGE: check_image(watcher, item, site); break;
    case CHECK_REFUSAL: answer_refusal(watcher, item, site); break;
    case CHECK_COPY: start_copy(watcher, item); break;
    case CHECK_WAIT: await_copies(watcher, item); break;
    case CHECK_USE: report_use(watcher, item); break;
    default: check_access(watcher, item, site);
    }
}
