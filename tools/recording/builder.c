/* Adding to a builder. */
#include "tools/recording/builder.h"

#include <string.h>

size_t builder_add_text(struct builder *builder, const char *text) {
    return dictionary_add(&builder->texts, builder->arena, text, strlen(text));
}

void builder_add_note(struct builder *builder, const char *format, ...) {
    struct text note = {.arena = builder->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&note, format, arguments);
    va_end(arguments);
    dictionary_add(&builder->notes, builder->arena, note.data, note.length);
}

void builder_add_dependency(struct builder *builder, size_t command) {
    numbers_add(&builder->dependencies, (int64_t)builder->command_count - (int64_t)command, 1);
    builder->open_dependencies++;
    builder->dependency_count++;
}

void builder_add_command(struct builder *builder, const struct recorded_command *command) {
    size_t number = dictionary_add(&builder->commands, builder->arena, command, sizeof *command);
    numbers_add(&builder->sequence, (int64_t)number, 1);
    numbers_add(&builder->dependency_counts, (int64_t)builder->open_dependencies, 1);
    builder->open_dependencies = 0;
    builder->command_count++;
}

struct builder *builder_create(struct arena *arena, const char *program) {
    struct builder *builder = ARENA_NEW(arena, struct builder);
    builder->program = program;
    builder->arena = builder->timeline.arena = arena;
    builder->sequence.text.arena = builder->dependency_counts.text.arena = arena;
    builder->dependencies.text.arena = arena;
    return builder;
}
