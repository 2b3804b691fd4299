/* Program binaries: a header, each unit's options and preprocessed tokens, and a checksum. Numbers
 * are 32 bits, little-endian. */
#include "compiler/program/binary.h"

#include "compiler/program/parts.h"

#include <string.h>

static const char magic[8] = "ManyCL\r\n";

enum {
    FORMAT_VERSION = 2, /* each version only adds to the one before */
    NUMBER_SIZE = 4,
    HEADER_SIZE = sizeof magic + 3 * NUMBER_SIZE,
    UNIT_HEADER_SIZE = 3 * NUMBER_SIZE,
};

enum {
    SINGLE_PRECISION_CONSTANTS = 1,
    HAS_ARGUMENT_INFO = 2,
    FLUSHES_DENORMALS = 4,
    IS_DEBUGGED = 8,
    HAS_32_BIT_POINTERS = 16, /* its macros were expanded for them */
    RELAXES_MATHS = 32,
    ALLOWS_SMALLER_GROUPS = 64,
    IS_FROM_FORMAT_1 = 128,
    ALL_FLAGS = 255
};

/* The CRC-32 of zlib and Ethernet. */
static uint32_t checksum(const unsigned char *bytes, size_t size) {
    uint32_t table[256];
    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 0xff];
    return ~sum;
}

static void put_number(unsigned char **cursor, uint64_t number) {
    for (int i = 0; i < NUMBER_SIZE; i++)
        *(*cursor)++ = (unsigned char)(number >> 8 * i);
}

static uint32_t take_number(const unsigned char **cursor) {
    uint32_t number = 0;
    for (int i = 0; i < NUMBER_SIZE; i++)
        number |= (uint32_t) * (*cursor)++ << 8 * i;
    return number;
}

size_t program_binary_size(const struct program *program) {
    size_t size = HEADER_SIZE + NUMBER_SIZE;
    for (size_t i = 0; i < program->unit_count; i++)
        size += UNIT_HEADER_SIZE + program->units[i]->saved_size;
    return size;
}

void program_save(const struct program *program, unsigned char *binary) {
    unsigned char *next = mempcpy(binary, magic, sizeof magic);
    put_number(&next, FORMAT_VERSION);
    put_number(&next, program->kind);
    put_number(&next, program->unit_count);
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct unit *unit = program->units[i];
        put_number(&next, unit->options.version);
        put_number(&next,
                   (unit->options.single_precision_constants ? SINGLE_PRECISION_CONSTANTS : 0) |
                       (unit->options.has_argument_info ? HAS_ARGUMENT_INFO : 0) |
                       (unit->options.flushes_denormals ? FLUSHES_DENORMALS : 0) |
                       (unit->options.is_debugged ? IS_DEBUGGED : 0) |
                       (unit->options.relaxes_maths ? RELAXES_MATHS : 0) |
                       (unit->options.is_from_format_1 ? IS_FROM_FORMAT_1 : 0) |
                       (unit->options.needs_uniform_groups ? 0 : ALLOWS_SMALLER_GROUPS) |
                       (unit->options.pointer_size == 4 ? HAS_32_BIT_POINTERS : 0));
        put_number(&next, unit->saved_size);
        next = mempcpy(next, unit->saved_tokens, unit->saved_size);
    }
    put_number(&next, checksum(binary, (size_t)(next - binary)));
}

static bool take_unit(const unsigned char **cursor, const unsigned char *end,
                      struct saved_unit *unit) {
    if (end - *cursor < UNIT_HEADER_SIZE)
        return false;
    uint32_t version = take_number(cursor), flags = take_number(cursor), size = take_number(cursor);
    if ((version != 100 && version != 110 && version != 120 && version != 200 && version != 300) ||
        flags > ALL_FLAGS || size > (size_t)(end - *cursor))
        return false;
    *unit = (struct saved_unit){{version, flags & SINGLE_PRECISION_CONSTANTS,
                                 flags & HAS_ARGUMENT_INFO, flags & FLUSHES_DENORMALS,
                                 flags & IS_DEBUGGED, flags & HAS_32_BIT_POINTERS ? 4 : 8,
                                 flags & RELAXES_MATHS, !(flags & ALLOWS_SMALLER_GROUPS),
                                 flags & IS_FROM_FORMAT_1, .lacks = 0},
                                *cursor,
                                size};
    *cursor += size;
    return true;
}

const char *read_binary(struct arena *arena, const unsigned char *binary, size_t size,
                        unsigned pointer_size, struct saved_program *saved) {
    static const char damaged[] = "the binary is damaged";
    if (size < HEADER_SIZE + NUMBER_SIZE || memcmp(binary, magic, sizeof magic) != 0)
        return "this is not a ManyCL binary";
    const unsigned char *next = binary + sizeof magic, *end = binary + size - NUMBER_SIZE;
    uint32_t version = take_number(&next);
    if (version < 1 || version > FORMAT_VERSION)
        return "the binary is in a format that this version of ManyCL does not read";
    const unsigned char *trailer = end;
    if (take_number(&trailer) != checksum(binary, size - NUMBER_SIZE))
        return damaged;
    uint32_t kind = take_number(&next), count = take_number(&next);
    if (kind > PROGRAM_EXECUTABLE || count > size / UNIT_HEADER_SIZE)
        return damaged;
    *saved = (struct saved_program){kind, arena_array(arena, count, sizeof *saved->units), count};
    for (size_t i = 0; i < count; i++) {
        if (!take_unit(&next, end, &saved->units[i]))
            return damaged;
        saved->units[i].options.is_from_format_1 |= version == 1;
        if (saved->units[i].options.pointer_size != pointer_size)
            return "the binary is for a device with another pointer size";
    }
    return next == end ? NULL : damaged;
}
