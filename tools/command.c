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

int next_option(struct command_line *line, const char *letters, const struct option *options) {
    const struct subcommand *subcommand = line->subcommand;
    const char *word = line->words[optind];
    int found = line->is_past_options
                    ? END_OF_OPTIONS
                    : getopt_long(line->count, line->words, letters, options, &line->long_index);
    switch (found) {
    case ':': usage_error(line, "%s needs a value", word);
    case '?': usage_error(line, "unknown option '%s'", word);
    case 'h':
        printf("Usage: %s\n%s.\n\n%s", subcommand->synopsis, subcommand->summary,
               subcommand->details);
        exit(finish_output(EXIT_SUCCESS));
    case END_OF_OPTIONS:
        line->is_past_options = true;
        if (*letters == '+' || !line->words[optind])
            return END_OF_OPTIONS;
        optarg = line->words[optind++]; /* it follows "--" */
        return OPERAND;
    default: return found;
    }
}

void take_operand(const struct command_line *line, const char **operand) {
    if (*operand)
        usage_error(line, "unexpected argument '%s'", optarg);
    *operand = optarg;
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
