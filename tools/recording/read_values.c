/* Single values and lists of numbers, each checked as it is taken. */
#include "tools/recording/reading.h"

#include <stdio.h>

static void drop_control_characters(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* U+0080 to U+009F */
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7f)
            *c = '?';
    }
}

bool set_problem(struct recording *recording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(recording->problem, sizeof recording->problem, format, arguments);
    va_end(arguments);
    drop_control_characters(recording->problem);
    return false;
}

_Noreturn void refuse(const struct reader *reader, const char *fault) {
    set_problem(reader->recording, "%s is damaged: in \"%s\": %s", reader->origin, reader->table,
                fault);
    longjmp(*reader->arena->escape, REFUSED);
}

void unpack(struct reader *reader, json_t *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex(value, &reader->error, 0, format, arguments);
    va_end(arguments);
    require(reader, status == 0, reader->error.text);
}

const char *text_of(const struct reader *reader, const json_t *value) {
    require(reader, json_is_string(value), "a string is expected");
    return json_string_value(value);
}

const char *keep_text(const struct reader *reader, const char *text) {
    char *copy = arena_copy_string(reader->arena, text, strlen(text));
    drop_control_characters(copy);
    return copy;
}

uint64_t below(const struct reader *reader, int64_t value, uint64_t limit, const char *what) {
    if (value < 0 || (uint64_t)value >= limit)
        refuse(reader,
               arena_format(reader->arena, "%s %lld is out of range", what, (long long)value));
    return (uint64_t)value;
}

unsigned word_among(const struct reader *reader, const char *word, const char *const *words) {
    for (unsigned i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    refuse(reader, arena_format(reader->arena, "\"%.60s\" is unknown", word));
}

bool next_item(const struct reader *reader, const char **list, struct repeated_number *item) {
    bool has_item = numbers_next(list, item);
    require(reader, has_item || **list == '\0', "a list of numbers is malformed");
    return has_item;
}

int64_t next_number(const struct reader *reader, struct cursor *cursor) {
    if (cursor->item.times == 0)
        require(reader, next_item(reader, &cursor->rest, &cursor->item), "a list is too short");
    cursor->item.times--;
    return cursor->item.value;
}

size_t list_length(const struct reader *reader, const char *list, size_t most) {
    size_t length = 0;
    for (struct repeated_number item; next_item(reader, &list, &item); length += item.times)
        if (item.times > most - length)
            refuse(reader, arena_format(reader->arena, "a list has over %zu numbers", most));
    return length;
}
