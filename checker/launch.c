/* Binds a map's objects to the memory of one launch, and gives them shadow memory. */
#include "checker/launch.h"

#include <stdlib.h>
#include <string.h>

enum {
    READING_ROLES = 1 << CHECK_READS | 1 << CHECK_POLLS,
    WRITING_ROLES = 1 << CHECK_WRITES | 1 << CHECK_UPDATES,
};

static struct bound_object bind_argument(const struct checked_argument *argument) {
    struct bound_object object = {
        .start = argument->start,
        .size = argument->size,
        .forbidden_roles = (argument->is_read_only ? WRITING_ROLES : 0) |
                           (argument->is_write_only ? READING_ROLES : 0),
        .storage = argument->storage,
        .image = argument->image,
        .local_offset = argument->local_offset,
    };
    if (argument->image) {
        object.roles = (1U << CHECK_READS | 1U << CHECK_WRITES) & ~object.forbidden_roles;
        object.steps =
            argument->image->pixel_size | argument->image->row_pitch | argument->image->slice_pitch;
    }
    return object;
}

static void bind_objects(struct checked_launch *launch, const struct checked_request *request) {
    for (size_t i = 0; i < launch->shared_count; i++)
        launch->objects[launch->map->object_count + i] = bind_argument(&request->shared[i]);
    for (size_t i = 1; i < launch->map->object_count; i++) {
        const struct check_object *object = &launch->map->objects[i];
        struct bound_object *bound = &launch->objects[i];
        bound->size = object->size;
        if (object->is_argument)
            *bound = bind_argument(&request->arguments[object->offset]);
        else if (object->space == CHECK_LOCAL)
            bound->local_offset = object->offset;
        else if (object->space == CHECK_CONSTANT)
            bound->start = (char *)launch->shape.constant_data + object->offset;
    }
}

static void add_use(struct bound_object *object, unsigned roles, uint64_t steps) {
    object->roles |= roles;
    object->steps |= steps;
}

/* A site whose object shows only at run time may reach any in its address space. */
static void survey_sites(struct checked_launch *launch) {
    const struct check_map *map = launch->map;
    struct bound_object any[CHECK_LOCAL + 1] = {{0}};
    for (const struct check_site *site = map->sites; site < map->sites + map->site_count; site++) {
        /* Each part of a vector in local memory has an origin of its own. */
        uint64_t steps = site->size | site->alignment;
        steps |= site->space == CHECK_LOCAL ? site->part_size : 0;
        steps |= launch->levels[REPORT_ALIGNMENT] != LEVEL_ERROR; /* any byte may start one */
        if (site->size > 0)
            add_use(site->object ? &launch->objects[site->object] : &any[site->space],
                    1U << site->role, steps);
    }
    for (size_t i = 1; i < map->object_count; i++)
        if (!launch->objects[i].image)
            add_use(&launch->objects[i], any[map->objects[i].space].roles,
                    any[map->objects[i].space].steps);
    for (size_t i = 0; i < launch->shared_count; i++)
        add_use(&launch->objects[map->object_count + i],
                any[CHECK_GLOBAL].roles | any[CHECK_CONSTANT].roles,
                any[CHECK_GLOBAL].steps | any[CHECK_CONSTANT].steps);
}

static struct region region_for(const struct bound_object *object) {
    return (struct region){object->storage, object->start, object->size,
                           (unsigned)__builtin_ctzll(object->steps), .roles = object->roles};
}

/* Makes one region cover another of the same storage. */
static void widen(struct region *region, struct region other) {
    char *start = region->start < other.start ? region->start : other.start;
    uint64_t ours = (uint64_t)(region->start - start), theirs = (uint64_t)(other.start - start);
    uint64_t steps =
        ours | theirs | UINT64_C(1) << smaller_of(region->cell_shift, other.cell_shift);
    region->start = start;
    region->size = larger_of(ours + region->size, theirs + other.size);
    region->cell_shift = (unsigned)__builtin_ctzll(steps);
    region->roles |= other.roles;
}

/* Only the first `candidates` regions may be of the same storage. */
static void give_region(struct checked_launch *launch, struct bound_object *object,
                        size_t candidates) {
    if (!object->storage || !object->roles)
        return;
    size_t i = 0;
    while (i < candidates && launch->regions[i].storage != object->storage)
        i++;
    object->region = &launch->regions[i < candidates ? i : launch->region_count++];
    if (i < candidates)
        widen(object->region, region_for(object));
    else
        *object->region = region_for(object);
}

static void plan_regions(struct checked_launch *launch) {
    size_t count = launch->map->object_count;
    for (size_t i = 1; i < count; i++)
        give_region(launch, &launch->objects[i], launch->region_count);
    size_t of_arguments = launch->region_count;
    for (size_t i = 0; i < launch->shared_count; i++)
        give_region(launch, &launch->objects[count + i], of_arguments);
}

static bool may_reach_shared(const struct check_map *map) {
    for (const struct check_site *site = map->sites; site < map->sites + map->site_count; site++)
        if (site->size > 0 && !site->object && is_shared_space(site->space))
            return true;
    return false;
}

static size_t count_arguments(const struct check_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->object_count; i++)
        count += map->objects[i].is_argument;
    return count;
}

struct checked_launch *checked_launch_create(const struct checked_request *request,
                                             struct kernel_launch *kernel) {
    struct check_map *map = request->map;
    uint64_t groups = kernel->group_count[0] * kernel->group_count[1] * kernel->group_count[2];
    unsigned group_shift = (unsigned)__builtin_clzll(groups);
    if (map->site_count >= RECORD_SITE_LIMIT ||
        group_shift < RECORD_EPOCH_SHIFT + RECORD_FEWEST_EPOCH_BITS)
        return NULL;
    size_t shared_count = may_reach_shared(map) ? request->shared_count : 0;
    size_t object_count = map->object_count + shared_count;
    struct checked_launch *launch =
        calloc(1, sizeof *launch + object_count * sizeof(struct bound_object) +
                      (count_arguments(map) + shared_count) * sizeof(struct region));
    if (!launch)
        return NULL;
    kernel->check = check_at_site;
    kernel->check_state = launch;
    launch->map = map;
    launch->shape = *kernel;
    launch->group_count = groups;
    launch->group_shift = group_shift;
    launch->objects = (struct bound_object *)(launch + 1);
    launch->regions = (struct region *)(launch->objects + object_count);
    launch->shared_count = shared_count;
    launch->release = request->release;
    launch->owner = request->owner;
    launch->pe_count = request->pe_count;
    launch->levels = settings_get()->report_levels;
    bind_objects(launch, request);
    survey_sites(launch);
    plan_regions(launch);
    return launch;
}

static bool allocate_shadow(struct checked_launch *launch) {
    launch->pes = sparse_allocate(launch->group_count * sizeof *launch->pes);
    launch->watchers = calloc(launch->pe_count, sizeof(struct watcher *));
    for (size_t i = 0; i < launch->region_count; i++)
        if (!region_allocate(&launch->regions[i]))
            return false;
    return launch->pes && launch->watchers;
}

/* Leaves what it has allocated in `*place` even if it fails. */
static bool create_watcher(struct checked_launch *launch, const struct pe_context *pe,
                           struct watcher **place) {
    size_t count = launch->map->object_count;
    struct watcher *watcher = *place =
        calloc(1, sizeof *watcher + count * (sizeof(struct bound_object) + sizeof(struct region)));
    if (!watcher)
        return false;
    watcher->launch = launch;
    watcher->local_memory = pe->local_memory;
    watcher->objects = memcpy(watcher + 1, launch->objects, count * sizeof *launch->objects);
    watcher->regions = (struct region *)(watcher->objects + count);
    for (size_t i = 1; i < count; i++) {
        struct bound_object *object = &watcher->objects[i];
        if (launch->map->objects[i].space != CHECK_LOCAL)
            continue;
        object->start = watcher->local_memory + object->local_offset;
        if (!object->roles || object->size == 0)
            continue;
        watcher->regions[i] = region_for(object);
        object->region = &watcher->regions[i];
        if (!region_allocate(object->region))
            return false;
    }
    return true;
}

struct watcher *find_watcher(struct checked_launch *launch, const struct pe_context *pe) {
    if (!atomic_load_explicit(&launch->has_started, memory_order_acquire)) {
        lock_acquire(&launch->lock);
        if (!launch->has_started && !allocate_shadow(launch))
            launch->lacks_memory = true;
        launch->has_started = true;
        lock_release(&launch->lock);
    }
    if (launch->lacks_memory)
        return NULL;
    struct watcher **place = &launch->watchers[pe->id];
    if (*place || create_watcher(launch, pe, place))
        return *place;
    launch->lacks_memory = true;
    return NULL;
}

void free_watchers(struct checked_launch *launch) {
    for (unsigned pe = 0; launch->watchers && pe < launch->pe_count; pe++) {
        struct watcher *watcher = launch->watchers[pe];
        if (!watcher)
            continue;
        free(watcher->copies);
        for (size_t i = 0; i < launch->map->object_count; i++)
            region_free(&watcher->regions[i]);
        free(watcher);
    }
    free((void *)launch->watchers);
    launch->watchers = NULL;
}

void checked_launch_destroy(struct checked_launch *launch) {
    free_watchers(launch);
    for (size_t i = 0; i < launch->region_count; i++)
        region_free(&launch->regions[i]);
    sparse_free(launch->pes, launch->group_count * sizeof *launch->pes);
    launch->release(launch->owner);
    free(launch);
}

uint32_t object_holding(const struct checked_launch *launch, const struct bound_object *objects,
                        enum check_space space, uintptr_t address) {
    for (uint32_t i = 1; i < launch->map->object_count; i++)
        if (launch->map->objects[i].space == space && objects[i].start &&
            address - (uintptr_t)objects[i].start < objects[i].size)
            return i;
    return is_shared_space(space) ? shared_object_holding(launch, address) : CHECK_UNKNOWN_OBJECT;
}

static int compare_with_object(const void *address, const void *element) {
    const struct bound_object *object = element;
    uintptr_t place = *(const uintptr_t *)address, start = (uintptr_t)object->start;
    return place < start ? -1 : place - start >= object->size;
}

uint32_t shared_object_holding(const struct checked_launch *launch, uintptr_t address) {
    const struct bound_object *found =
        bsearch(&address, launch->objects + launch->map->object_count, launch->shared_count,
                sizeof *found, compare_with_object);
    return found ? (uint32_t)(found - launch->objects) : CHECK_UNKNOWN_OBJECT;
}
