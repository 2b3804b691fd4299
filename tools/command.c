#include "tools/command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(1, 0) static void print_complaint(const char *format, va_list arguments) {
    fputs("manycl: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
}

void usage_error(const struct command_line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    if (line->subcommand)
        fprintf(stderr, "Try 'manycl %s --help'.\n", line->subcommand->name);
    else
        fputs("Try 'manycl --help'.\n", stderr);
    exit(EXIT_USAGE);
}

bool take_flag(struct command_line *line, const char *name) {
    bool is_next = *line->next && strcmp(*line->next, name) == 0;
    line->next += is_next;
    return is_next;
}

bool take_help(struct command_line *line) {
    return take_flag(line, "--help") || take_flag(line, "-h");
}

const char *take_value(struct command_line *line, const char *name) {
    if (take_flag(line, name)) {
        if (!*line->next)
            usage_error(line, "%s needs a value", name);
        return *line->next++;
    }
    const char *word = *line->next;
    size_t length = strlen(name);
    bool is_long = name[1] == '-';
    if (!word || strncmp(word, name, length) != 0 || (is_long && word[length] != '='))
        return NULL;
    line->next++;
    return word + length + is_long;
}

void stop_at_next_word(struct command_line *line) {
    const char *word = *line->next;
    if (!take_help(line))
        usage_error(line, "%s '%s'", is_option(word) ? "unknown option" : "unexpected argument",
                    word);
    const struct subcommand *subcommand = line->subcommand;
    printf("Usage: %s\n%s.\n\n%s", subcommand->synopsis, subcommand->summary, subcommand->details);
    exit(finish_output(EXIT_SUCCESS));
}

bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

int finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write the output: %s", strerror(errno));
    return EXIT_FAILURE;
}

void *must_have(void *memory) {
    if (memory)
        return memory;
    complain("out of memory");
    exit(EXIT_FAILURE);
}
