/* Adding to a draft. */
#include "tools/recording/draft.h"

#include <string.h>

size_t draft_add_text(struct draft *draft, const char *text) {
    return dictionary_add(&draft->texts, draft->arena, text, strlen(text));
}

void draft_add_note(struct draft *draft, const char *format, ...) {
    struct text note = {.arena = draft->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&note, format, arguments);
    va_end(arguments);
    dictionary_add(&draft->notes, draft->arena, note.data, note.length);
}

void draft_add_dependency(struct draft *draft, size_t command) {
    numbers_add(&draft->dependencies, (int64_t)draft->command_count - (int64_t)command, 1);
    draft->open_dependencies++;
    draft->dependency_count++;
}

void draft_add_command(struct draft *draft, const struct draft_command *command) {
    size_t number = dictionary_add(&draft->commands, draft->arena, command, sizeof *command);
    numbers_add(&draft->sequence, (int64_t)number, 1);
    numbers_add(&draft->dependency_counts, (int64_t)draft->open_dependencies, 1);
    draft->open_dependencies = 0;
    draft->command_count++;
}

struct draft *draft_create(struct arena *arena, const char *program) {
    struct draft *draft = ARENA_NEW(arena, struct draft);
    draft->program = program;
    draft->arena = draft->timeline.arena = arena;
    draft->sequence.text.arena = draft->dependency_counts.text.arena = arena;
    draft->dependencies.text.arena = arena;
    return draft;
}
