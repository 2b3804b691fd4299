/* A profile's text form, read and written from the same tables of sections and settings. */
#include "abi/kernel.h"
#include "common/quantity.h"
#include "common/settings.h"
#include "model/profile.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ONE_SECOND UINT64_C(1000000000000)
#define MOST_ENERGY UINT64_C(1000000000000) /* 1 mJ, and in nanowatts 1 kW */
#define FASTEST_RATE UINT64_C(1000000000000000)

enum {
    LONGEST_LINE = 200,
    USUAL_BURST = 64,
    USUAL_PAGE = 1 << 10,
    USUAL_OPEN_BURSTS = 8,
    LONGEST_CACHE_LINE = 4 << 10,
    USUAL_LOCAL_MEMORY = 64 << 10
};

struct setting {
    const char *name;
    size_t offset; /* of its uint64_t, in the struct of its section */
    enum quantity quantity;
    enum { OPTIONAL, REQUIRED, POWER_OF_TWO } need; /* the last is optional too */
    uint64_t least, most;
};

#define LIMIT(field) offsetof(struct profile, limits.field)

static const struct setting array_settings[] = {
    {"address_bits", LIMIT(address_bits), QUANTITY_COUNT, OPTIONAL, 32, 64},
    {"doubles", LIMIT(has_doubles), QUANTITY_FLAG, OPTIONAL, 0, 1},
    {"longs", LIMIT(has_longs), QUANTITY_FLAG, OPTIONAL, 0, 1},
    {"images", LIMIT(has_images), QUANTITY_FLAG, OPTIONAL, 0, 1},
    {"global_memory", LIMIT(global_memory_size), QUANTITY_SIZE, OPTIONAL, 1 << 10,
     UINT64_C(1) << 40},
    {"largest_allocation", LIMIT(largest_allocation), QUANTITY_SIZE, OPTIONAL, 1 << 10,
     UINT64_C(1) << 40},
    {"constant_memory", LIMIT(constant_memory_size), QUANTITY_SIZE, OPTIONAL, 1 << 10, 1 << 30},
    {"private_memory", LIMIT(private_memory_size), QUANTITY_SIZE, OPTIONAL, 16, 1 << 30},
    {"pe_memory", LIMIT(pe_memory_size), QUANTITY_SIZE, OPTIONAL, 1 << 10, 1 << 30},
    {"local_memory", offsetof(struct profile, local_memory_size), QUANTITY_SIZE, OPTIONAL, 1 << 10,
     16 << 20},
    {"work_group_size", offsetof(struct profile, largest_group), QUANTITY_COUNT, OPTIONAL, 1,
     KERNEL_MAX_GROUP_SIZE},
    {"launch", offsetof(struct profile, launch_time), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"queueing", offsetof(struct profile, queueing), QUANTITY_PERCENT, OPTIONAL, 0,
     HUNDRED_PERCENT},
};

#define ADDRESS_BITS (&array_settings[0])

static const struct setting class_settings[] = {
    {"count", offsetof(struct pe_class, count), QUANTITY_COUNT, REQUIRED, 0, MAX_PES},
    {"clock", offsetof(struct pe_class, clock), QUANTITY_FREQUENCY, REQUIRED, 1000,
     ONE_SECOND / 10},
#define OPERATION(identifier, name, meaning)                                                       \
    {name,                                                                                         \
     offsetof(struct pe_class, millicycles[OPERATION_##identifier]),                               \
     QUANTITY_CYCLES,                                                                              \
     OPTIONAL,                                                                                     \
     0,                                                                                            \
     1000000 * MILLICYCLES_PER_CYCLE},
#include "abi/operation_kinds.def"
#undef OPERATION
    {"work_item", offsetof(struct pe_class, item_millicycles), QUANTITY_CYCLES, OPTIONAL, 0,
     1000000 * MILLICYCLES_PER_CYCLE},
    {"global_access", offsetof(struct pe_class, access_millicycles), QUANTITY_CYCLES, OPTIONAL, 0,
     1000000 * MILLICYCLES_PER_CYCLE},
#define ENERGY(name, field, quantity)                                                              \
    { name, offsetof(struct pe_class, energy.field), quantity, OPTIONAL, 0, MOST_ENERGY }
#define OPERATION(identifier, name, meaning)                                                       \
    ENERGY(name "_energy", of_operation[OPERATION_##identifier], QUANTITY_ENERGY),
#include "abi/operation_kinds.def"
#undef OPERATION
    ENERGY("global_access_energy", of_access, QUANTITY_ENERGY),
    ENERGY("busy_power", busy_power, QUANTITY_POWER),
    ENERGY("idle_power", idle_power, QUANTITY_POWER),
};

/* Shared memory has all but the last. */
static const struct setting memory_settings[] = {
    {"latency", offsetof(struct memory_profile, latency), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"burst", offsetof(struct memory_profile, burst), QUANTITY_SIZE, OPTIONAL, 1, 1 << 20},
    {"bandwidth", offsetof(struct memory_profile, bandwidth), QUANTITY_BANDWIDTH, OPTIONAL, 1000,
     FASTEST_RATE},
    {"write_cost", offsetof(struct memory_profile, write_cost), QUANTITY_PERCENT, OPTIONAL, 0,
     100 * HUNDRED_PERCENT},
    {"scattered_bandwidth", offsetof(struct memory_profile, scattered_bandwidth),
     QUANTITY_BANDWIDTH, OPTIONAL, 1000, FASTEST_RATE},
    {"page", offsetof(struct memory_profile, page), QUANTITY_SIZE, POWER_OF_TWO, 4,
     LONGEST_CACHE_LINE},
    {"byte_energy", offsetof(struct memory_profile, byte_energy), QUANTITY_ENERGY, OPTIONAL, 0,
     MOST_ENERGY},
    {"size", offsetof(struct memory_profile, size), QUANTITY_SIZE, REQUIRED, 1, UINT64_C(1) << 40},
};

/* A PE's cache has the first two. */
static const struct setting cache_settings[] = {
    {"size", offsetof(struct cache_profile, size), QUANTITY_SIZE, REQUIRED, 0, UINT64_C(1) << 40},
    {"line", offsetof(struct cache_profile, line), QUANTITY_SIZE, POWER_OF_TWO, 4,
     LONGEST_CACHE_LINE},
    {"latency", offsetof(struct cache_profile, latency), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"bandwidth", offsetof(struct cache_profile, bandwidth), QUANTITY_BANDWIDTH, OPTIONAL, 1000,
     FASTEST_RATE},
    {"write_cost", offsetof(struct cache_profile, write_cost), QUANTITY_PERCENT, OPTIONAL, 0,
     100 * HUNDRED_PERCENT},
    {"byte_energy", offsetof(struct cache_profile, byte_energy), QUANTITY_ENERGY, OPTIONAL, 0,
     MOST_ENERGY},
};

static const struct setting port_settings[] = {
    {"outstanding_reads", offsetof(struct port_profile, outstanding_reads), QUANTITY_COUNT,
     OPTIONAL, 1, 1 << 16},
    {"open_bursts", offsetof(struct port_profile, open_bursts), QUANTITY_COUNT, OPTIONAL, 0, 1024},
    {"write_bandwidth", offsetof(struct port_profile, write_bandwidth), QUANTITY_BANDWIDTH,
     OPTIONAL, 1000, FASTEST_RATE},
};

static const struct setting atomic_settings[] = {
    {"turn", offsetof(struct atomic_profile, turn), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"line", offsetof(struct atomic_profile, line), QUANTITY_SIZE, POWER_OF_TWO, 4,
     LONGEST_CACHE_LINE},
};

static const struct setting engine_settings[] = {
    {"setup", offsetof(struct engine_profile, setup), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"bandwidth", offsetof(struct engine_profile, bandwidth), QUANTITY_BANDWIDTH, OPTIONAL, 1000,
     FASTEST_RATE},
    {"write_bandwidth", offsetof(struct engine_profile, write_bandwidth), QUANTITY_BANDWIDTH,
     OPTIONAL, 1000, FASTEST_RATE},
};

static const struct setting dma_settings[] = {
    {"setup", offsetof(struct dma_profile, setup), QUANTITY_TIME, OPTIONAL, 0, ONE_SECOND},
    {"bandwidth", offsetof(struct dma_profile, bandwidth), QUANTITY_BANDWIDTH, OPTIONAL, 1000,
     FASTEST_RATE},
    {"channels", offsetof(struct dma_profile, channels), QUANTITY_COUNT, OPTIONAL, 1, 2},
};

enum section_index {
    TOP,
    PE_CLASS,
    PE_PORT,
    PE_DMA,
    PE_CACHE,
    SHARED_CACHE,
    ATOMICS,
    SHARED_MEMORY,
    ARRAY_MEMORY,
    DMA,
    SECTION_COUNT
};

static const struct section {
    const char *name;
    size_t offset; /* in the profile */
    const struct setting *settings;
    size_t setting_count;
} sections[SECTION_COUNT] = {
    [TOP] = {"", 0, array_settings, COUNT_OF(array_settings)},
    [PE_CLASS] = {"pe", offsetof(struct profile, classes), class_settings,
                  COUNT_OF(class_settings)},
    [PE_PORT] = {"pe_port", offsetof(struct profile, port), port_settings, COUNT_OF(port_settings)},
    [PE_DMA] = {"pe_dma", offsetof(struct profile, pe_dma), engine_settings,
                COUNT_OF(engine_settings)},
    [PE_CACHE] = {"pe_cache", offsetof(struct profile, pe_cache), cache_settings, 2},
    [SHARED_CACHE] = {"shared_cache", offsetof(struct profile, shared_cache), cache_settings,
                      COUNT_OF(cache_settings)},
    [ATOMICS] = {"atomics", offsetof(struct profile, atomics), atomic_settings,
                 COUNT_OF(atomic_settings)},
    [SHARED_MEMORY] = {"shared_memory", offsetof(struct profile, shared_memory), memory_settings,
                       COUNT_OF(memory_settings) - 1},
    [ARRAY_MEMORY] = {"array_memory", offsetof(struct profile, array_memory), memory_settings,
                      COUNT_OF(memory_settings)},
    [DMA] = {"dma", offsetof(struct profile, dma), dma_settings, COUNT_OF(dma_settings)},
};

static size_t place_of(enum section_index section, unsigned class_index,
                       const struct setting *setting) {
    return sections[section].offset + setting->offset +
           (section == PE_CLASS ? class_index * sizeof(struct pe_class) : 0);
}

PRINTF_LIKE(3, 4) static void append(char *text, size_t size, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

/* Lines */

struct parser {
    const char *next, *end;
    const char *origin;
    unsigned line_number;
    struct profile_error *error;

    struct profile profile;
    bool has_version;
    enum section_index section;
    unsigned class_index;
    unsigned section_lines[SECTION_COUNT];            /* where each last began, or 0 */
    unsigned setting_lines[COUNT_OF(class_settings)]; /* the same, within this section */
};

PRINTF_LIKE(3, 4) static bool fail(struct parser *parser, unsigned line, const char *format, ...) {
    char *message = parser->error->message;
    size_t size = sizeof parser->error->message;
    int length =
        snprintf(message, size, line ? "%.300s: line %u: " : "%.300s: ", parser->origin, line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, size - (size_t)length, format, arguments);
    va_end(arguments);
    return false;
}

static bool skip_bytes(struct parser *parser, const char *bytes) {
    size_t length = strlen(bytes);
    bool is_next =
        (size_t)(parser->end - parser->next) >= length && memcmp(parser->next, bytes, length) == 0;
    parser->next += is_next ? length : 0;
    return is_next;
}

/* The next character, with every kind of space as ' ' and every kind of line end as '\n'. */
static char take_character(struct parser *parser) {
    if (skip_bytes(parser, "\xC2\xA0") || skip_bytes(parser, "\t") || skip_bytes(parser, "\f"))
        return ' ';
    if (skip_bytes(parser, "\r\n") || skip_bytes(parser, "\r") || skip_bytes(parser, "\n"))
        return '\n';
    unsigned char c = (unsigned char)*parser->next++;
    return (char)(c < ' ' ? '?' : c);
}

/* Leaves out the comment, and all but one of each run of spaces. */
static bool take_line(struct parser *parser, char line[LONGEST_LINE + 1]) {
    size_t length = 0;
    bool is_comment = false;
    parser->line_number++;
    for (char c; parser->next < parser->end && (c = take_character(parser)) != '\n';) {
        is_comment |= c == '#';
        if (is_comment || (c == ' ' && (length == 0 || line[length - 1] == ' ')))
            continue;
        if (length == LONGEST_LINE)
            return fail(parser, parser->line_number,
                        "a line may have %d characters before its comment", LONGEST_LINE);
        line[length++] = c;
    }
    line[length] = '\0';
    return true;
}

static char *trim(char *text) {
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == ' ')
        text[length - 1] = '\0';
    return text + (*text == ' ');
}

/* Settings */

static bool read_name(struct parser *parser, const char *text, char name[PROFILE_NAME_SIZE]) {
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    if (length == 0 || length >= PROFILE_NAME_SIZE || text[length])
        return fail(parser, parser->line_number, "a name has from 1 to %d ASCII characters",
                    PROFILE_NAME_SIZE - 1);
    memcpy(name, text, length + 1);
    return true;
}

static bool read_version(struct parser *parser, const char *key, const char *value) {
    uint64_t version;
    if (!is_same_word(key, "version"))
        return fail(parser, parser->line_number, "a profile begins with 'version = %d'",
                    PROFILE_VERSION);
    if (!quantity_parse(QUANTITY_COUNT, value, &version) || version != PROFILE_VERSION)
        return fail(parser, parser->line_number, "version is '%s', but this ManyCL reads only %d",
                    value, PROFILE_VERSION);
    parser->has_version = true;
    return true;
}

/* `others` lists the keys before the first section that the caller takes too. */
static bool refuse_key(struct parser *parser, const char *key, const char *others) {
    const struct section *section = &sections[parser->section];
    char *message = parser->error->message;
    size_t size = sizeof parser->error->message;
    fail(parser, parser->line_number, "unknown setting '%.60s'; ", key);
    if (parser->section == TOP)
        append(message, size, "before the first section come %s", others);
    else
        append(message, size, "[%s] accepts ", section->name);
    for (size_t i = 0; i < section->setting_count; i++)
        append(message, size, "%s%s", i ? ", " : "", section->settings[i].name);
    return false;
}

static bool read_value(struct parser *parser, const struct setting *setting, const char *text) {
    uint64_t value;
    bool is_read = quantity_parse(setting->quantity, text, &value);
    if (!is_read && setting->quantity == QUANTITY_FLAG)
        return fail(parser, parser->line_number, "%s is '%s', but accepts %s", setting->name, text,
                    quantity_description(setting->quantity));
    if (setting == ADDRESS_BITS && !(is_read && (value == 32 || value == 64)))
        return fail(parser, parser->line_number, "%s is '%s', but accepts 32 or 64", setting->name,
                    text);
    if (!is_read || value < setting->least || value > setting->most)
        return fail(parser, parser->line_number, "%s is '%s', but accepts %s, from %s to %s",
                    setting->name, text, quantity_description(setting->quantity),
                    quantity_format(setting->quantity, setting->least).text,
                    quantity_format(setting->quantity, setting->most).text);
    if (setting->need == POWER_OF_TWO && !is_power_of_two(value))
        return fail(parser, parser->line_number, "%s is '%s', but must be a power of two",
                    setting->name, text);
    size_t place = place_of(parser->section, parser->class_index, setting);
    memcpy((char *)&parser->profile + place, &value, sizeof value);
    unsigned pe_count = profile_pe_count(&parser->profile);
    return pe_count <= MAX_PES ||
           fail(parser, parser->line_number, "this makes %u PEs, but an array has from 1 to %d",
                pe_count, MAX_PES);
}

static bool read_setting(struct parser *parser, const char *key, const char *value) {
    if (parser->section == TOP && is_same_word(key, "name"))
        return read_name(parser, value, parser->profile.name);
    const struct section *section = &sections[parser->section];
    for (size_t i = 0; i < section->setting_count; i++) {
        if (!is_same_word(key, section->settings[i].name))
            continue;
        if (parser->setting_lines[i])
            return fail(parser, parser->line_number, "%s may be set once, and was on line %u",
                        section->settings[i].name, parser->setting_lines[i]);
        parser->setting_lines[i] = parser->line_number;
        return read_value(parser, &section->settings[i], value);
    }
    return refuse_key(parser, key, "name, ");
}

/* Sections */

static bool end_section(struct parser *parser) {
    const struct section *section = &sections[parser->section];
    for (size_t i = 0; i < section->setting_count; i++)
        if (section->settings[i].need == REQUIRED && !parser->setting_lines[i])
            return fail(parser, parser->section_lines[parser->section], "[%s] needs '%s = ', %s",
                        section->name, section->settings[i].name,
                        quantity_description(section->settings[i].quantity));
    memset(parser->setting_lines, 0, sizeof parser->setting_lines);
    return true;
}

static bool begin_class(struct parser *parser, const char *name) {
    struct profile *profile = &parser->profile;
    if (profile->class_count == PROFILE_MOST_CLASSES)
        return fail(parser, parser->line_number, "a profile may have %d classes of PEs",
                    PROFILE_MOST_CLASSES);
    parser->class_index = profile->class_count++;
    struct pe_class *class = &profile->classes[parser->class_index];
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        class->millicycles[kind] = class == profile->classes
                                       ? MILLICYCLES_PER_CYCLE
                                       : profile->classes[0].millicycles[kind];
    class->access_millicycles = profile->classes[0].access_millicycles;
    class->item_millicycles = profile->classes[0].item_millicycles;
    class->energy = profile->classes[0].energy;
    return read_name(parser, name, class->name);
}

static bool refuse_section(struct parser *parser, const char *title) {
    fail(parser, parser->line_number, "unknown section [%s]; there are [pe NAME]", title);
    for (unsigned i = PE_CLASS + 1; i < SECTION_COUNT; i++)
        append(parser->error->message, sizeof parser->error->message, "%s[%s]",
               i + 1 < SECTION_COUNT ? ", " : " and ", sections[i].name);
    return false;
}

/* `title` is what stands between the brackets. */
static bool begin_section(struct parser *parser, char *title) {
    if (!end_section(parser))
        return false;
    enum section_index found = TOP;
    /* Spacing does not matter elsewhere, but [pe cache] is a class of PEs. */
    bool is_class = strncasecmp(title, "pe ", strlen("pe ")) == 0;
    for (unsigned i = PE_CLASS; i < SECTION_COUNT && !is_class; i++)
        found = is_same_word(title, sections[i].name) ? i : found;
    char *space = found == TOP ? strchr(title, ' ') : NULL;
    if (space) {
        *space = '\0';
        found = is_same_word(title, sections[PE_CLASS].name) ? PE_CLASS : TOP;
        *space = ' ';
    }
    if (found == TOP)
        return refuse_section(parser, title);
    if (found != PE_CLASS && parser->section_lines[found])
        return fail(parser, parser->line_number, "[%s] may come once, and did on line %u",
                    sections[found].name, parser->section_lines[found]);
    parser->section = found;
    parser->section_lines[found] = parser->line_number;
    return found != PE_CLASS || begin_class(parser, space ? space + 1 : "core");
}

static bool read_line(struct parser *parser, char *line) {
    size_t length = strlen(line);
    char *equals = strchr(line, '=');
    if (length == 0)
        return true;
    if (parser->has_version && line[0] == '[' && line[length - 1] == ']') {
        line[length - 1] = '\0';
        return begin_section(parser, trim(line + 1));
    }
    if (!equals && !parser->has_version)
        return read_version(parser, "", "");
    if (!equals)
        return fail(parser, parser->line_number,
                    "found '%.60s', but a line is 'setting = value', '[section]' or '# comment'",
                    line);
    *equals = '\0';
    return (parser->has_version ? read_setting : read_version)(parser, trim(line),
                                                               trim(equals + 1));
}

static bool end_profile(struct parser *parser) {
    const unsigned *lines = parser->section_lines;
    unsigned last_line = (unsigned)larger_of(parser->line_number, 1);
    if (!parser->has_version)
        return fail(parser, 1, "a profile begins with 'version = %d'", PROFILE_VERSION);
    if (!end_section(parser))
        return false;
    if (profile_pe_count(&parser->profile) == 0)
        return fail(parser, lines[PE_CLASS] ? lines[PE_CLASS] : last_line,
                    "a profile needs a section [pe NAME] with a count from 1 to %d", MAX_PES);
    const struct target_limits *limits = &parser->profile.limits;
    if (!limits->has_longs && (limits->has_doubles || limits->address_bits == 64))
        return fail(parser, 1, "'longs = no' needs 'doubles = no' and 'address_bits = 32'");
    if (!lines[ARRAY_MEMORY] != !lines[DMA])
        return fail(parser, lines[ARRAY_MEMORY] + lines[DMA],
                    "a profile has both [array_memory] and [dma], or neither");
    return true;
}

static bool read_utf8(struct parser *parser) {
    skip_bytes(parser, "\xEF\xBB\xBF");
    for (char line[LONGEST_LINE + 1]; parser->next < parser->end;)
        if (!take_line(parser, line) || !read_line(parser, trim(line)))
            return false;
    return end_profile(parser);
}

/* Some editors save as UTF-16, and call it Unicode. Half a character at the end is dropped. */
static bool read_utf16(struct parser *parser) {
    size_t left = (size_t)(parser->end - parser->next), room = 2 * left;
    char *from = (char *)parser->next, *text = malloc(room), *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool is_open = (intptr_t)converter != -1;
    bool is_converted =
        text && is_open &&
        (iconv(converter, &from, &left, &end, &room) != SIZE_MAX || errno == EINVAL);
    parser->next = text;
    parser->end = end;
    bool is_read = is_converted
                       ? read_utf8(parser)
                       : fail(parser, 1, "cannot convert this UTF-16 text; save it as UTF-8");
    if (is_open)
        iconv_close(converter);
    free(text);
    return is_read;
}

bool profile_parse(const char *text, size_t length, const char *origin, struct profile *profile,
                   struct profile_error *error) {
    const struct memory_profile memory = {
        .burst = USUAL_BURST, .write_cost = HUNDRED_PERCENT, .page = USUAL_PAGE};
    const struct cache_profile cache = {.line = USUAL_BURST, .write_cost = HUNDRED_PERCENT};
    struct parser parser = {
        .next = text,
        .end = text + length,
        .origin = origin,
        .error = error,
        .profile = {.name = "unnamed",
                    .limits = {64, true, true, .has_images = true},
                    .local_memory_size = USUAL_LOCAL_MEMORY,
                    .largest_group = KERNEL_MAX_GROUP_SIZE,
                    .shared_memory = memory,
                    .array_memory = memory,
                    .pe_cache = cache,
                    .shared_cache = cache,
                    .port = {.outstanding_reads = 1, .open_bursts = USUAL_OPEN_BURSTS},
                    .atomics.line = USUAL_BURST,
                    .dma.channels = 1},
    };
    bool is_utf16 = length >= 2 && (!memcmp(text, "\xFE\xFF", 2) || !memcmp(text, "\xFF\xFE", 2));
    if (!(is_utf16 ? read_utf16 : read_utf8)(&parser))
        return false;
    *profile = parser.profile;
    return true;
}

/* Changing */

static bool change_setting(struct parser *parser, const char *name, const char *text,
                           struct profile_value *value) {
    const struct section *section = &sections[parser->section];
    for (const struct setting *setting = section->settings;
         setting < section->settings + section->setting_count; setting++) {
        value->quantity = setting->quantity;
        if (is_same_word(name, setting->name))
            return read_value(parser, setting, text) &&
                   quantity_parse(setting->quantity, text, &value->amount);
    }
    return refuse_key(parser, name, "");
}

bool profile_change(struct profile *profile, const char *key, const char *text,
                    struct profile_value *value, struct profile_error *error) {
    struct parser parser = {.origin = key, .error = error, .profile = *profile};
    const char *dot = strrchr(key, '.'), *name = dot ? dot + 1 : key;
    char title[LONGEST_LINE];
    snprintf(title, sizeof title, "%.*s", dot ? (int)(dot - key) : 0, key);
    bool is_found = false;
    for (parser.section = TOP; parser.section < SECTION_COUNT; parser.section++) {
        bool is_class = parser.section == PE_CLASS;
        for (unsigned i = 0; i < (is_class ? profile->class_count : 1); i++) {
            parser.class_index = i;
            if (!is_same_word(title, sections[parser.section].name) &&
                !(is_class && is_same_word(title, profile->classes[i].name)))
                continue;
            if (!change_setting(&parser, name, text, value))
                return false;
            is_found = true;
        }
    }
    if (!is_found)
        return fail(&parser, 0, "the profile has no section or class of PEs '%.60s'", title);
    if (profile_pe_count(&parser.profile) == 0)
        return fail(&parser, 0, "this leaves no PEs");
    *profile = parser.profile;
    return true;
}

/* Writing */

static void format_settings(const struct profile *profile, enum section_index index,
                            unsigned class_index, char *text) {
    const struct section *section = &sections[index];
    for (size_t i = 0; i < section->setting_count; i++) {
        const struct setting *setting = &section->settings[i];
        uint64_t value;
        memcpy(&value, (const char *)profile + place_of(index, class_index, setting), sizeof value);
        if (value >= setting->least) /* else it is a limit that was not set */
            append(text, PROFILE_TEXT_SIZE, "%s = %s\n", setting->name,
                   quantity_format(setting->quantity, value).text);
    }
}

void profile_format(const struct profile *profile, char text[PROFILE_TEXT_SIZE]) {
    snprintf(text, PROFILE_TEXT_SIZE, "version = %d\nname = %s\n", PROFILE_VERSION, profile->name);
    format_settings(profile, TOP, 0, text);
    for (unsigned i = 0; i < profile->class_count; i++) {
        append(text, PROFILE_TEXT_SIZE, "\n[pe %s]\n", profile->classes[i].name);
        format_settings(profile, PE_CLASS, i, text);
    }
    unsigned last = profile_has_array_memory(profile) ? DMA : SHARED_MEMORY;
    for (unsigned i = PE_CLASS + 1; i <= last; i++) {
        append(text, PROFILE_TEXT_SIZE, "\n[%s]\n", sections[i].name);
        format_settings(profile, i, 0, text);
    }
}
