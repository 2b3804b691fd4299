/* The manycl command: picks a subcommand from the table. */
#include "tools/command.h"

#include <stdio.h>
#include <stdlib.h>

static const struct subcommand *const subcommands[] = {
    &info_subcommand,   &run_subcommand,    &build_subcommand,
    &record_subcommand, &report_subcommand, &plan_subcommand,
};

static void print_help(void) {
    puts("Usage: manycl COMMAND [ARGUMENT]...\n"
         "Inspects and uses ManyCL, an OpenCL platform for an emulated many-core.\n\n"
         "Commands:");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        printf("  %-12s%s\n", subcommands[i]->name, subcommands[i]->summary);
    puts("\nOptions:\n"
         "  -h, --help  Prints this, or after a command, that command's options\n"
         "  --version   Prints the version");
}

static int run_command_line(struct command_line *line) {
    if (line->count < 1)
        usage_error(line, "a command is needed");
    const char *word = line->words[0];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_help();
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        puts("manycl " MANYCL_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(word, subcommands[i]->name) == 0) {
            line->subcommand = subcommands[i];
            return subcommands[i]->run(line);
        }
    }
    usage_error(line, "unknown %s '%s'", *word == '-' ? "option" : "command", word);
}

int main(int argc, char **argv) {
    return finish_output(
        run_command_line(&(struct command_line){.count = argc - 1, .words = argv + 1}));
}
