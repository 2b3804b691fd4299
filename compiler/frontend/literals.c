/* Reads literals, whatever the host's locale. */
#include "compiler/frontend/literals.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

unsigned digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

static _Noreturn void fail_malformed(struct diagnostics *diagnostics, const struct token *token) {
    fail(diagnostics, token->at, "'%s' is not a valid number", token->name->text);
}

static struct literal read_floating(struct diagnostics *diagnostics, const struct token *token,
                                    bool single_precision) {
    const char *text = token->name->text, *last = text + token->name->length - 1;
    bool has_suffix = (*last | 0x20) == 'f';
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        longjmp(*diagnostics->escape, ARENA_EXHAUSTED);
    struct literal literal = {has_suffix || single_precision ? ELEMENT_FLOAT : ELEMENT_DOUBLE, 0};
    char *end;
    if (literal.element == ELEMENT_FLOAT) {
        float value = strtof_l(text, &end, locale);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        literal.bits = bits;
    } else {
        double value = strtod_l(text, &end, locale);
        memcpy(&literal.bits, &value, sizeof value);
    }
    freelocale(locale);
    /* There is no long double, so its suffix means double. */
    if (end != last + !(has_suffix || (*last | 0x20) == 'l'))
        fail_malformed(diagnostics, token);
    return literal;
}

static enum element_kind integer_element(uint64_t value, bool is_decimal, bool is_unsigned,
                                         bool is_long) {
    if (!is_long && !is_unsigned && value <= INT32_MAX)
        return ELEMENT_INT;
    if (!is_long && (is_unsigned || !is_decimal) && value <= UINT32_MAX)
        return ELEMENT_UINT;
    return !is_unsigned && value <= INT64_MAX ? ELEMENT_LONG : ELEMENT_ULONG;
}

static struct literal read_integer(struct diagnostics *diagnostics, const struct token *token,
                                   const char *digits, unsigned base) {
    uint64_t value = 0;
    const char *next = digits;
    for (; digit_value(*next) < base; next++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(*next), &value))
            fail(diagnostics, token->at, "'%s' does not fit in 64 bits", token->name->text);
    bool has_digits = next != digits, is_unsigned = false, is_long = false;
    for (;; next++) {
        if ((*next | 0x20) == 'u' && !is_unsigned) {
            is_unsigned = true;
        } else if ((*next | 0x20) == 'l' && !is_long) {
            is_long = true;
            next += next[1] == next[0];
        } else {
            break;
        }
    }
    if (*next || !has_digits)
        fail_malformed(diagnostics, token);
    return (struct literal){integer_element(value, base == 10, is_unsigned, is_long), value};
}

struct literal read_number(struct diagnostics *diagnostics, const struct token *token,
                           bool single_precision) {
    const char *text = token->name->text;
    bool is_hexadecimal = text[0] == '0' && (text[1] | 0x20) == 'x';
    if (strpbrk(text, is_hexadecimal ? "pP" : ".eE"))
        return read_floating(diagnostics, token, single_precision);
    if (is_hexadecimal)
        return read_integer(diagnostics, token, text + 2, 16);
    if (text[0] == '0' && (text[1] | 0x20) == 'b')
        return read_integer(diagnostics, token, text + 2, 2);
    return read_integer(diagnostics, token, text, text[0] == '0' ? 8 : 10);
}

static uint32_t read_digits(const char **cursor, unsigned base, size_t most) {
    uint32_t value = 0;
    for (; most && digit_value(**cursor) < base; most--)
        value = value * base + digit_value(*(*cursor)++);
    return value;
}

static void append_byte(struct text *bytes, uint32_t value) {
    unsigned char byte = (unsigned char)value;
    text_append(bytes, (const char *)&byte, 1);
}

static void append_utf8(struct text *bytes, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    append_byte(bytes, leads[rest] | code >> (6 * rest));
    while (rest--)
        append_byte(bytes, 0x80 | (code >> (6 * rest) & 0x3f));
}

/* `next` follows the backslash. Returns where the escape ends. */
static const char *read_escape(struct diagnostics *diagnostics, const struct token *token,
                               const char *next, struct text *bytes) {
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    if (digit_value(*next) < 8) {
        append_byte(bytes, read_digits(&next, 8, 3));
        return next;
    }
    char letter = *next++;
    const char *known = strchr(letters, letter);
    if (known) {
        text_append(bytes, &meanings[known - letters], 1);
    } else if (letter == 'x' && digit_value(*next) < 16) {
        append_byte(bytes, read_digits(&next, 16, SIZE_MAX));
    } else if ((letter | 0x20) == 'u' && digit_value(*next) < 16) {
        append_utf8(bytes, read_digits(&next, 16, letter == 'u' ? 4 : 8));
    } else {
        warn(diagnostics, token->at, "unknown escape sequence '\\%c'", letter);
        text_append(bytes, &letter, 1);
    }
    return next;
}

void read_string(struct diagnostics *diagnostics, const struct token *token, struct text *bytes) {
    const char *next = token->name->text + 1, *end = token->name->text + token->name->length - 1;
    text_add(bytes, "");
    while (next < end) {
        if (*next == '\\')
            next = read_escape(diagnostics, token, next + 1, bytes);
        else
            text_append(bytes, next++, 1);
    }
}

int32_t read_character_literal(struct diagnostics *diagnostics, const struct token *token) {
    struct text bytes = {.arena = diagnostics->log.arena};
    read_string(diagnostics, token, &bytes);
    if (!bytes.length)
        fail(diagnostics, token->at, "a character constant cannot be empty");
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (unsigned char)bytes.data[i];
    return bytes.length == 1 ? (int8_t)value : (int32_t)value;
}
