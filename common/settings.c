/* Reads the environment into `struct settings`. Each setting is a row of one table. */
#include "common/settings.h"

#include "common/cgroup.h"
#include "common/log.h"
#include "common/quantity.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct settings current = {.cl_version = 300};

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

static bool span_equals(struct span a, struct span b) {
    return a.end - a.start == b.end - b.start &&
           !memcmp(a.start, b.start, (size_t)(a.end - a.start));
}

static bool span_is(struct span span, const char *word) {
    return span_equals(span, (struct span){word, word + strlen(word)});
}

/* Takes the next item of a comma-separated list. `*list` becomes NULL after the last one. */
static struct span next_item(const char **list) {
    const char *start = *list, *end = start + strcspn(start, ",");
    *list = *end ? end + 1 : NULL;
    return trimmed(start, end);
}

/* A whole number up to `largest`, or else -1. */
static int count_in(struct span span, unsigned largest) {
    struct decimal number;
    bool is_whole = decimal_read(span.start, &number) == span.end && number.denominator == 1;
    return is_whole && number.numerator <= largest ? (int)number.numerator : -1;
}

bool next_reservation(const char **list, struct named_count *reservation) {
    struct span item = next_item(list);
    const char *equals = memrchr(item.start, '=', (size_t)(item.end - item.start));
    if (!equals || equals == item.start)
        return false;
    int count = count_in(trimmed(equals + 1, item.end), MAX_PES);
    size_t length = (size_t)(trimmed(item.start, equals).end - item.start);
    *reservation = (struct named_count){item.start, length, (unsigned)count};
    return count >= 0;
}

static bool read_pe_counts(struct settings *settings, const char *text) {
    unsigned counts[MAX_DEVICES] = {0}, devices = 0;
    for (const char *rest = text; rest;) {
        struct span item = next_item(&rest);
        int count = span_is(item, "host") ? (int)usable_cpu_count(&(cpu_set_t){0})
                                          : count_in(item, MAX_PES);
        if (count < 1 || devices == MAX_DEVICES)
            return false;
        counts[devices++] = (unsigned)count;
    }
    memcpy(settings->pe_counts, counts, sizeof counts);
    settings->pe_list_length = devices;
    return true;
}

static bool read_named_counts(const char **list, const char *text) {
    struct named_count item;
    for (const char *rest = text; rest;)
        if (!next_reservation(&rest, &item) || item.count == 0)
            return false;
    *list = text;
    return true;
}

static bool read_reservations(struct settings *settings, const char *text) {
    return read_named_counts(&settings->reservations, text);
}

static bool read_holds(struct settings *settings, const char *text) {
    return span_is(whole(text), "none") || read_named_counts(&settings->holds, text);
}

static bool read_coalesce_width(struct settings *settings, const char *text) {
    struct span value = whole(text);
    int width = span_is(value, "off") ? 1 : count_in(value, MAX_COALESCE_WIDTH);
    settings->coalesce_width = width < 0 ? 0 : (unsigned)width;
    return width > 0 || span_is(value, "auto");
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

/* The place of the word in the list, or else `count`. */
static size_t find_word(struct span word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && !span_is(word, words[index]))
        index++;
    return index;
}

static bool read_report_level(enum report_level levels[REPORT_KIND_COUNT], struct span item) {
    const char *equals = memchr(item.start, '=', (size_t)(item.end - item.start));
    if (!equals)
        return false;
    struct span word = trimmed(item.start, equals);
    size_t kind = find_word(word, report_kind_words, REPORT_KIND_COUNT);
    size_t level = find_word(trimmed(equals + 1, item.end), report_level_words, LEVEL_COUNT);
    for (size_t i = 0; i < REPORT_KIND_COUNT; i++)
        if (i == kind || span_is(word, "all"))
            levels[i] = (enum report_level)level;
    return level < LEVEL_COUNT && (kind < REPORT_KIND_COUNT || span_is(word, "all"));
}

static bool read_check(struct settings *settings, const char *text) {
    enum report_level levels[REPORT_KIND_COUNT] = {LEVEL_ERROR};
    bool is_flag = span_is(whole(text), "0") || span_is(whole(text), "1");
    for (const char *rest = text; rest && !is_flag;)
        if (!read_report_level(levels, next_item(&rest)))
            return false;
    memcpy(settings->report_levels, levels, sizeof levels);
    settings->check = !span_is(whole(text), "0");
    return true;
}

static bool read_time_limit(struct settings *settings, const char *text) {
    static const uint64_t second = 1000000000;
    struct span value = whole(text);
    struct decimal seconds;
    uint64_t limit;
    if (decimal_read(value.start, &seconds) != value.end ||
        !decimal_scale(seconds, second, &limit) || limit > 1000000 * second)
        return false;
    settings->time_limit = limit;
    return true;
}

static bool read_version(struct settings *settings, const char *text) {
    struct span value = whole(text);
    settings->cl_version = span_is(value, "1.1") ? 110 : span_is(value, "1.2") ? 120 : 300;
    return settings->cl_version != 300 || span_is(value, "3.0");
}

#define FIELD(name) offsetof(struct settings, name)

/* A setting has a function to read it, or else a field of one of three types. For a flag or an
 * enum, `accepts` lists the words in the order of their values. */
static const struct setting {
    const char *name, *accepts;
    bool (*read)(struct settings *settings, const char *text);
    size_t text_field, flag_field, enum_field;
} table[] = {
    {"MANYCL_PES", "up to 16 PE counts from 1 to 4096, such as 16,48, or host",
     .read = read_pe_counts},
    {"MANYCL_PROFILE", "profiles", .text_field = FIELD(profiles)},
    {"MANYCL_RESERVE", "kernel names with PE counts from 1 to 4096, such as multiply=48,add=16",
     .read = read_reservations},
    {"MANYCL_HOLD",
     "kernel names with PE counts from 1 to 4096, such as control=2,camera=8, or none",
     .read = read_holds},
    {"MANYCL_COALESCE", "auto, off or a width from 1 to 1024", .read = read_coalesce_width},
    {"MANYCL_DUMP", "ir, c or ir,c", .read = read_dumps},
    {"MANYCL_TIMEOUT", "seconds up to 1000000, such as 10 or 0.5", .read = read_time_limit},
    {"MANYCL_CHECK_LOG", "a file", .text_field = FIELD(check_log)},
    {"MANYCL_CHECK",
     "0, 1, or a list such as flags=warn,race=off, with the levels error, warn and off, and the "
     "kinds " REPORT_KIND_LIST "or all",
     .read = read_check},
    {"MANYCL_DRIVER", DRIVER_LIST, .enum_field = FIELD(driver)},
    {"MANYCL_POLICY", POLICY_LIST, .enum_field = FIELD(policy)},
    {"MANYCL_DEVICE_TYPE", "auto, accelerator, cpu, gpu, any", .enum_field = FIELD(device_type)},
    {"MANYCL_TIER", "auto, tcc, cc", .enum_field = FIELD(tier)},
    {"MANYCL_ISA", "auto, portable, avx2, avx512, neon", .enum_field = FIELD(isa)},
    {"MANYCL_CL_VERSION", "1.1, 1.2, 3.0", .read = read_version},
    {"MANYCL_LOG", "0, 1", .flag_field = FIELD(log)},
};

static bool apply(const struct setting *setting, struct settings *settings, const char *text) {
    char *fields = (char *)settings;
    if (setting->read)
        return setting->read(settings, text);
    if (setting->text_field) {
        *(const char **)(fields + setting->text_field) = text;
        return true;
    }
    struct span value = whole(text);
    const char *words = setting->accepts;
    for (unsigned index = 0; words; index++) {
        struct span word = next_item(&words);
        if (!span_equals(word, value))
            continue;
        if (setting->flag_field)
            *(bool *)(fields + setting->flag_field) = index != 0;
        else
            *(unsigned *)(fields + setting->enum_field) = index;
        return true;
    }
    return false;
}

static const char *find_cache_folder(void) {
    static const char *const places[][2] = {
        {"MANYCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/manycl"}, {"HOME", "/.cache/manycl"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *value = secure_getenv(places[i][0]);
        if (value && *value)
            return asprintf(&value, "%s%s", value, places[i][1]) < 0 ? NULL : value;
    }
    return NULL;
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
    current.cache_folder = find_cache_folder();
    const char *path = getenv("PATH");
    current.search_path = path ? strdup(path) : NULL;
    if (current.holds)
        current.holds = strdup(current.holds);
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

const char *settings_read(struct settings *settings, const char *name, const char *text) {
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++)
        if (strcmp(setting->name, name) == 0)
            return apply(setting, settings, text) ? NULL : setting->accepts;
    return "nothing";
}

unsigned settings_reservation(const char *kernel_name) {
    struct named_count item;
    for (const char *rest = settings_get()->reservations; rest && next_reservation(&rest, &item);)
        if (span_is((struct span){item.name, item.name + item.length}, kernel_name))
            return item.count;
    return 0;
}
