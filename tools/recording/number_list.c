/* Digits are handled here, as printf and strtoll would take most of a conversion's time. */
#include "tools/recording/number_list.h"

enum { LONGEST_ITEM = sizeof " -9223372036854775808*18446744073709551615" };

/* Writes them just before `end`, and returns where they start. */
static char *prepend_digits(char *end, uint64_t value) {
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

static void write_last(struct number_writer *writer) {
    struct repeated_number item = writer->last;
    if (item.times == 0)
        return;
    char room[LONGEST_ITEM], *end = room + sizeof room, *start = end;
    if (item.times > 1) {
        start = prepend_digits(start, item.times);
        *--start = '*';
    }
    start = prepend_digits(start, item.value < 0 ? 0 - (uint64_t)item.value : (uint64_t)item.value);
    if (item.value < 0)
        *--start = '-';
    if (writer->text.length > 0)
        *--start = ' ';
    text_append(&writer->text, start, (size_t)(end - start));
    writer->last.times = 0;
}

void numbers_add(struct number_writer *writer, int64_t value, uint64_t times) {
    if (value != writer->last.value)
        write_last(writer);
    writer->last.value = value;
    writer->last.times += times;
}

const char *numbers_finish(struct number_writer *writer) {
    write_last(writer);
    const char *list = writer->text.length > 0 ? writer->text.data : "";
    writer->text.length = 0;
    return list;
}

/* Returns what follows them, or NULL if there are none or too many. */
static const char *read_digits(const char *text, int64_t *value) {
    const char *next = text;
    for (*value = 0; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *next - '0', value))
            return NULL;
    return next > text ? next : NULL;
}

bool numbers_next(const char **text, struct repeated_number *item) {
    while (**text == ' ')
        ++*text;
    bool is_negative = **text == '-';
    int64_t value, times = 1;
    const char *next = read_digits(*text + is_negative, &value);
    if (next && *next == '*')
        next = read_digits(next + 1, &times);
    if (!next || times == 0 || (*next != ' ' && *next != '\0'))
        return false;
    *item = (struct repeated_number){is_negative ? -value : value, (uint64_t)times};
    *text = next;
    return true;
}
