/* Each report is one line, which starts with the place in the source as a compiler's would, and
 * ends with its kind. */
#include "checker/reports.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A transfer may report from a thread of the application, whose stack may be small. */
enum { LONGEST_PHRASE = 400 };

/* Returned by value, so that a phrase can be an argument of the next. */
struct phrase {
    char text[LONGEST_PHRASE];
};

PRINTF_LIKE(1, 2) static struct phrase phrase(const char *format, ...) {
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* Folding */

static const enum report_kind kinds[] = {
    [FAULT_OUT_OF_BOUNDS] = REPORT_BOUNDS,  [FAULT_MISALIGNED] = REPORT_ALIGNMENT,
    [FAULT_FORBIDDEN] = REPORT_FLAGS,       [FAULT_UNWRITTEN] = REPORT_UNWRITTEN,
    [FAULT_DIVERGENCE] = REPORT_DIVERGENCE, [FAULT_IN_FLIGHT] = REPORT_IN_FLIGHT,
    [FAULT_UNAWAITED] = REPORT_UNAWAITED,   [FAULT_RACE] = REPORT_RACE,
    [FAULT_RACE_WITH_KERNEL] = REPORT_RACE, [FAULT_RACE_WITH_TRANSFER] = REPORT_RACE,
};

static enum report_level level_of(const struct checked_launch *launch, enum fault fault) {
    return launch->levels[kinds[fault]];
}

static const char *prefix_of(enum report_level level) {
    return level == LEVEL_WARN ? WARNING_PREFIX : "";
}

/* One line may make many sites, through swizzles, struct copies and inlining. */
static bool are_alike(const struct check_map *map, const struct check_site *a,
                      const struct check_site *b, enum fault fault) {
    bool is_race = fault >= FAULT_RACE;
    return a->line == b->line && a->file == b->file && (is_race || a->role == b->role) &&
           map->objects[a->object].name == map->objects[b->object].name;
}

/* Whether the fault is yet to be reported. Alike sites share the flag of the first of them, so only
 * one PE prints. */
static bool claim(struct instance instance, enum fault fault) {
    const struct check_map *map = instance.launch->map;
    struct check_site *site = site_of(instance), *first = map->sites;
    unsigned bit = 1U << fault;
    enum report_level level = level_of(instance.launch, fault);
    if (level == LEVEL_OFF)
        return false;
    atomic_fetch_add_explicit(&instance.launch->fault_counts[level], 1, memory_order_relaxed);
    if (atomic_load_explicit(&site->reported, memory_order_relaxed) & bit)
        return false;
    while (!are_alike(map, first, site, fault))
        first++;
    bool is_new = !(atomic_fetch_or(&first->reported, bit) & bit);
    atomic_fetch_or(&site->reported, bit);
    instance.launch->printed_counts[level] += is_new;
    return is_new;
}

/* Phrases */

static struct phrase coordinates(uint64_t dimensions, const uint64_t id[3]) {
    if (dimensions == 1)
        return phrase("%" PRIu64, id[0]);
    if (dimensions == 2)
        return phrase("(%" PRIu64 ",%" PRIu64 ")", id[0], id[1]);
    return phrase("(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", id[0], id[1], id[2]);
}

static struct phrase who(struct instance instance) {
    const struct kernel_launch *shape = &instance.launch->shape;
    uint64_t global_id[3], group_id[3], group = instance.group, index = instance.index;
    for (unsigned d = 0; d < 3; d++) {
        group_id[d] = group % shape->group_count[d];
        uint64_t extent = group_extent(shape, d, group_id[d]);
        global_id[d] =
            shape->global_offset[d] + group_id[d] * shape->local_size[d] + index % extent;
        group /= shape->group_count[d];
        index /= extent;
    }
    struct phrase item = coordinates(shape->dimensions, global_id);
    struct phrase in_group = coordinates(shape->dimensions, group_id);
    return phrase("work-item %s in work-group %s on PE %u", item.text, in_group.text,
                  instance.launch->pes[instance.group]);
}

static struct phrase where(const struct check_site *site) {
    return phrase("%s:%" PRIu32, site->file ? site->file : "?", site->line);
}

static const char *verb(enum check_role role) {
    static const char *const verbs[] = {"read", "write", "atomic update", "volatile read"};
    return verbs[role];
}

static struct phrase bytes(uint64_t count) {
    return phrase("%" PRIu64 " byte%s", count, count == 1 ? "" : "s");
}

static struct phrase name_object(const struct checked_launch *launch, uint32_t number) {
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    const struct bound_object *bound = &launch->objects[number];
    if (number >= launch->map->object_count) {
        struct phrase size = bytes(bound->size);
        return phrase("the SVM allocation at %p (%s)", (void *)bound->start, size.text);
    }
    const struct check_object *object = &launch->map->objects[number];
    const struct kernel_image *image = bound->image;
    if (!object->name)
        return phrase("the program's constant data");
    if (image)
        return phrase("image '%s' (%" PRIu32 " x %" PRIu32 " x %" PRIu32 " pixels)", object->name,
                      image->width, image->height, image->depth * image->layers);
    struct phrase size =
        bound->size == 0 && object->is_argument ? phrase("a null pointer") : bytes(bound->size);
    return phrase("%s %s '%s' (%s)", spaces[object->space],
                  object->is_argument ? "argument" : "variable", object->name, size.text);
}

static struct phrase describe(struct instance instance, enum check_role role,
                              struct target target) {
    const char *action = verb(role);
    struct phrase size = bytes(target.size), agent = who(instance);
    if (target.object == CHECK_UNKNOWN_OBJECT)
        return phrase("%s of %s at address 0x%" PRIx64
                      ", which is in no argument or variable, by %s",
                      action, size.text, (uint64_t)target.offset, agent.text);
    struct phrase object = name_object(instance.launch, target.object);
    return phrase("%s of %s at offset %" PRId64 " of %s by %s", action, size.text, target.offset,
                  object.text, agent.text);
}

static struct phrase what(struct instance instance, struct target target) {
    return describe(instance, site_of(instance)->role, target);
}

static void print(struct instance instance, enum fault fault, const char *title,
                  struct phrase detail, struct phrase suffix) {
    struct phrase place = where(site_of(instance));
    log_fault("%s%s: kernel %s: %s: %s%s [%s]", prefix_of(level_of(instance.launch, fault)),
              place.text, instance.launch->map->kernel_name, title, detail.text, suffix.text,
              report_kind_words[kinds[fault]]);
}

/* Reports */

static const struct phrase nothing;

void report_bad_access(struct instance instance, struct target target, enum fault fault) {
    if (!claim(instance, fault))
        return;
    const struct check_site *site = site_of(instance);
    bool reads = site->role == CHECK_READS || site->role == CHECK_POLLS;
    if (fault == FAULT_OUT_OF_BOUNDS)
        print(instance, fault, "out-of-bounds access", what(instance, target), nothing);
    else if (fault == FAULT_MISALIGNED)
        print(instance, fault, "misaligned access", what(instance, target),
              phrase("; the offset must be a multiple of %u", site->alignment));
    else
        print(instance, fault,
              reads ? "read of a write-only buffer" : "write to a read-only buffer",
              what(instance, target), nothing);
}

void report_bad_pixel(struct instance instance, uint32_t object, const int32_t place[3]) {
    if (!claim(instance, FAULT_OUT_OF_BOUNDS))
        return;
    struct phrase image = name_object(instance.launch, object), agent = who(instance);
    print(instance, FAULT_OUT_OF_BOUNDS, "out-of-bounds access",
          phrase("%s of pixel (%" PRId32 ",%" PRId32 ",%" PRId32 ") of %s by %s",
                 verb(site_of(instance)->role), place[0], place[1], place[2], image.text,
                 agent.text),
          nothing);
}

void report_unwritten(struct instance read, struct target target, const struct check_site *use) {
    if (!claim(read, FAULT_UNWRITTEN))
        return;
    struct phrase place = where(use);
    print(read, FAULT_UNWRITTEN, "unwritten local memory", what(read, target),
          phrase("; the value is used at %s", place.text));
}

void report_divergence(struct instance waiting, unsigned waiting_count, struct instance other) {
    if (!claim(waiting, FAULT_DIVERGENCE))
        return;
    struct phrase first = who(waiting), second = who(other), place = where(site_of(other));
    print(waiting, FAULT_DIVERGENCE, "divergent barrier",
          phrase("only %u of %" PRIu32 " work-items reach it, such as %s", waiting_count,
                 group_size_of(waiting.launch, waiting.group), first.text),
          site_of(other)->action == CHECK_END
              ? phrase("; %s has finished", second.text)
              : phrase("; %s waits at another, at %s", second.text, place.text));
}

void report_copy_in_flight(struct instance instance, enum check_role role, struct target target,
                           const struct check_site *copy, bool is_source) {
    if (!claim(instance, FAULT_IN_FLIGHT))
        return;
    struct phrase place = where(copy);
    print(instance, FAULT_IN_FLIGHT, "async copy in flight", describe(instance, role, target),
          phrase("; that is the %s of the copy at %s, until wait_group_events",
                 is_source ? "source" : "destination", place.text));
}

void report_unfenced_copy(struct instance instance, struct target target,
                          const struct check_site *copy) {
    if (!claim(instance, FAULT_IN_FLIGHT))
        return;
    struct phrase place = where(copy);
    print(
        instance, FAULT_IN_FLIGHT, "async copy in flight", what(instance, target),
        phrase("; no barrier that fences this memory orders it before the copy at %s", place.text));
}

void report_unawaited_copy(struct instance starter) {
    if (!claim(starter, FAULT_UNAWAITED))
        return;
    struct phrase agent = who(starter);
    print(starter, FAULT_UNAWAITED, "async copy never awaited",
          phrase("%s starts it, and ends without wait_group_events for its event", agent.text),
          nothing);
}

void report_divergent_copy(struct instance starter, uint32_t other_index) {
    if (!claim(starter, FAULT_DIVERGENCE))
        return;
    struct instance other = starter;
    other.index = other_index;
    struct phrase first = who(starter), second = who(other);
    print(starter, FAULT_DIVERGENCE, "divergent async copy", phrase("%s starts it", first.text),
          phrase("; %s does not, or gives other arguments", second.text));
}

void report_race(struct instance instance, struct target target, struct instance other) {
    bool is_same_launch = other.launch == instance.launch;
    if (!claim(instance, is_same_launch ? FAULT_RACE : FAULT_RACE_WITH_KERNEL))
        return;
    struct phrase place = where(site_of(other)), agent = who(other);
    struct phrase kernel = is_same_launch
                               ? nothing
                               : phrase(" of concurrent kernel %s", other.launch->map->kernel_name);
    print(instance, FAULT_RACE, "data race", what(instance, target),
          phrase("; it races with the %s at %s%s by %s", verb(site_of(other)->role), place.text,
                 kernel.text, agent.text));
}

void report_race_with_group(struct instance instance, struct target target, enum check_role role) {
    if (claim(instance, FAULT_RACE))
        print(instance, FAULT_RACE, "data race", what(instance, target),
              phrase("; it races with the %s of another work-group", verb(role)));
}

void report_race_with_transfer(struct instance instance, struct target target,
                               enum check_role role) {
    if (claim(instance, FAULT_RACE_WITH_TRANSFER))
        print(instance, FAULT_RACE, "data race", what(instance, target),
              phrase("; it races with the %s of a concurrent transfer", verb(role)));
}

bool sum_up(const struct checked_launch *launch) {
    const char *name = launch->map->kernel_name;
    for (enum report_level level = 0; level < LEVEL_OFF; level++) {
        uint64_t printed = launch->printed_counts[level],
                 folded = launch->fault_counts[level] - printed;
        if (printed > 0 && folded > 0)
            log_fault("%skernel %s: %" PRIu64 " more like %s in this launch", prefix_of(level),
                      name, folded, printed == 1 ? "this" : "these");
    }
    if (launch->lacks_memory)
        log_fault("kernel %s: stopped, as there is no memory to check it", name);
    return launch->fault_counts[LEVEL_ERROR] == 0 && !launch->lacks_memory && !launch->was_stopped;
}
