/* Reads the environment into `struct settings`. Each setting is a row of one table. */
#include "common/settings.h"

#include "common/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct settings current = {.cl_version = 120};

/* A stretch of a setting's text. */
struct span {
    const char *start, *end;
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static struct span trimmed(const char *start, const char *end) {
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return (struct span){start, end};
}

static struct span whole(const char *text) {
    return trimmed(text, text + strlen(text));
}

static bool span_is(struct span span, const char *word) {
    size_t length = (size_t)(span.end - span.start);
    return strlen(word) == length && memcmp(span.start, word, length) == 0;
}

/* Takes the next item of a comma-separated list. `*list` becomes NULL after the last one. */
static struct span next_item(const char **list) {
    const char *start = *list, *end = start + strcspn(start, ",");
    *list = *end ? end + 1 : NULL;
    return trimmed(start, end);
}

/* A decimal number from 1 to `largest`, or else 0. */
static unsigned count_in(struct span span, unsigned largest) {
    unsigned count = 0;
    for (const char *c = span.start; c < span.end; c++) {
        if (*c < '0' || *c > '9')
            return 0;
        count = count * 10 + (unsigned)(*c - '0');
        if (count > largest)
            return 0;
    }
    return count;
}

/* Splits "name=count". Returns the count, or 0 if the item has another form. */
static unsigned split_reservation(struct span item, struct span *name) {
    const char *equals = memchr(item.start, '=', (size_t)(item.end - item.start));
    if (!equals || equals == item.start)
        return 0;
    *name = trimmed(item.start, equals);
    return count_in(trimmed(equals + 1, item.end), MAX_PES);
}

static bool read_pe_counts(struct settings *settings, const char *text) {
    unsigned counts[MAX_DEVICES] = {0}, devices = 0;
    for (const char *rest = text; rest;) {
        unsigned count = count_in(next_item(&rest), MAX_PES);
        if (count == 0 || devices == MAX_DEVICES)
            return false;
        counts[devices++] = count;
    }
    memcpy(settings->pe_counts, counts, sizeof counts);
    settings->pe_list_length = devices;
    return true;
}

static bool read_profiles(struct settings *settings, const char *text) {
    settings->profiles = text;
    return true;
}

static bool read_reservations(struct settings *settings, const char *text) {
    struct span name;
    const char *rest = text;
    do {
        if (split_reservation(next_item(&rest), &name) == 0)
            return false;
    } while (rest);
    settings->reservations = text;
    return true;
}

static bool read_coalesce_width(struct settings *settings, const char *text) {
    struct span value = whole(text);
    settings->coalesce_width = span_is(value, "off") ? 1 : count_in(value, MAX_COALESCE_WIDTH);
    return settings->coalesce_width != 0 || span_is(value, "auto");
}

static bool read_dumps(struct settings *settings, const char *text) {
    bool ir = false, c = false;
    for (const char *rest = text; rest;) {
        struct span item = next_item(&rest);
        if (!span_is(item, "ir") && !span_is(item, "c"))
            return false;
        *(span_is(item, "ir") ? &ir : &c) = true;
    }
    settings->dumps_ir = ir;
    settings->dumps_c = c;
    return true;
}

static bool read_check_log(struct settings *settings, const char *text) {
    settings->check_log = text;
    return true;
}

/* Seconds, perhaps with a fraction. strtod would heed the program's locale. */
static bool read_time_limit(struct settings *settings, const char *text) {
    static const uint64_t second = 1000000000, longest = 1000000 * second;
    struct span value = whole(text);
    uint64_t limit = 0, unit = second;
    bool has_point = false, has_digit = false;
    for (const char *c = value.start; c < value.end; c++) {
        if (*c == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (*c < '0' || *c > '9' || limit > longest)
            return false;
        unit /= has_point ? 10 : 1;
        limit = limit * (has_point ? 1 : 10) + (uint64_t)(*c - '0') * unit;
        has_digit = true;
    }
    if (!has_digit || limit > longest)
        return false;
    settings->time_limit = limit;
    return true;
}

static void choose_check(struct settings *settings, unsigned index) {
    settings->check = index != 0;
}

static void choose_policy(struct settings *settings, unsigned index) {
    settings->policy = (enum scheduler_policy)index;
}

static void choose_device_type(struct settings *settings, unsigned index) {
    settings->device_type = (enum type_setting)index;
}

static void choose_tier(struct settings *settings, unsigned index) {
    settings->tier = (enum tier_setting)index;
}

static void choose_isa(struct settings *settings, unsigned index) {
    settings->isa = (enum isa_setting)index;
}

static void choose_version(struct settings *settings, unsigned index) {
    settings->cl_version = index == 0 ? 110 : 120;
}

static void choose_log(struct settings *settings, unsigned index) {
    settings->log = index != 0;
}

/* With `choose`, `accepts` is the list of words, in the order of the setting's enum. */
static const struct setting {
    const char *name, *accepts;
    bool (*read)(struct settings *settings, const char *text);
    void (*choose)(struct settings *settings, unsigned index);
} table[] = {
    {"MANYCL_PES", "up to 16 PE counts from 1 to 4096, such as 16,48", .read = read_pe_counts},
    {"MANYCL_PROFILE", "profiles", .read = read_profiles},
    {"MANYCL_RESERVE", "kernel names with PE counts from 1 to 4096, such as multiply=48,add=16",
     .read = read_reservations},
    {"MANYCL_COALESCE", "auto, off or a width from 1 to 1024", .read = read_coalesce_width},
    {"MANYCL_DUMP", "ir, c or ir,c", .read = read_dumps},
    {"MANYCL_TIMEOUT", "seconds up to 1000000, such as 10 or 0.5", .read = read_time_limit},
    {"MANYCL_CHECK_LOG", "a file", .read = read_check_log},
    {"MANYCL_CHECK", "0, 1", .choose = choose_check},
    {"MANYCL_POLICY", POLICY_LIST, .choose = choose_policy},
    {"MANYCL_DEVICE_TYPE", "accelerator, cpu, gpu", .choose = choose_device_type},
    {"MANYCL_TIER", "auto, tcc, cc", .choose = choose_tier},
    {"MANYCL_ISA", "auto, portable, avx2, avx512, neon", .choose = choose_isa},
    {"MANYCL_CL_VERSION", "1.1, 1.2", .choose = choose_version},
    {"MANYCL_LOG", "0, 1", .choose = choose_log},
};

static bool apply(const struct setting *setting, struct settings *settings, const char *text) {
    if (setting->read)
        return setting->read(settings, text);
    struct span value = whole(text);
    const char *words = setting->accepts;
    for (unsigned index = 0; words; index++) {
        struct span word = next_item(&words);
        if (word.end - word.start == value.end - value.start &&
            memcmp(word.start, value.start, (size_t)(word.end - word.start)) == 0) {
            setting->choose(settings, index);
            return true;
        }
    }
    return false;
}

static void read_environment(void) {
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        const char *text = getenv(setting->name);
        if (!text || !*text)
            continue;
        if (!apply(setting, &current, text))
            log_warn("ignoring %s=%.*s: it accepts %s", setting->name,
                     (int)smaller_of(strcspn(text, "\r\n"), 200), text, setting->accepts);
    }
    /* The program may change its environment later. */
    if (current.reservations)
        current.reservations = strdup(current.reservations);
    if (current.profiles)
        current.profiles = strdup(current.profiles);
    if (current.check_log)
        current.check_log = strdup(current.check_log);
}

const struct settings *settings_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &current;
}

const char *settings_check(const char *name, const char *text) {
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++)
        if (strcmp(setting->name, name) == 0)
            return apply(setting, &(struct settings){0}, text) ? NULL : setting->accepts;
    return "nothing";
}

unsigned settings_reservation(const char *kernel_name) {
    for (const char *rest = settings_get()->reservations; rest;) {
        struct span name;
        unsigned count = split_reservation(next_item(&rest), &name);
        if (count && span_is(name, kernel_name))
            return count;
    }
    return 0;
}
