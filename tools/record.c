/* manycl record: runs a program with the library's recorder on, and makes one recording of the
 * journals that its processes leave. */
#include "runtime/recorder/journal_format.h"
#include "tools/guest.h"
#include "tools/output_file.h"
#include "tools/recording/builder.h"
#include "tools/recording/journal_reader.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct job {
    const char *output;
    char **words;
    char *folder; /* of the journals */
    int status;   /* the program's */
    char **journals;
    size_t journal_count;
};

static void list_journals(struct job *job) {
    struct dirent **entries = NULL;
    int count = scandir(job->folder, &entries, NULL, NULL);
    job->journals = must_have(calloc(count > 0 ? (size_t)count : 1, sizeof *job->journals));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            job->journals[job->journal_count++] =
                format_text("%s/%s", job->folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static void remove_folder(const struct job *job) {
    for (size_t i = 0; i < job->journal_count; i++) {
        unlink(job->journals[i]);
        free(job->journals[i]);
    }
    rmdir(job->folder);
    free(job->journals);
    free(job->folder);
}

static bool has_device(const struct builder *builder) {
    for (size_t i = 0; i < MAX_DEVICES; i++)
        if (builder->devices[i].profile)
            return true;
    return false;
}

static bool write_builder(FILE *file, void *builder) {
    return write_recording(builder, file);
}

static bool convert(const struct job *job, struct arena *arena) {
    struct text program = {.arena = arena};
    for (char **word = job->words; *word; word++)
        text_format(&program, "%s%s", word == job->words ? "" : " ", *word);
    struct builder *builder = builder_create(arena, program.data);
    add_journals(builder, (const char *const *)job->journals, job->journal_count);
    if (builder->command_count > RECORDING_MOST_COMMANDS ||
        builder->dependency_count > RECORDING_MOST_DEPENDENCIES)
        builder_add_note(
            builder,
            "only the timeline is of use: the model takes up to %d commands and %d dependencies",
            RECORDING_MOST_COMMANDS, RECORDING_MOST_DEPENDENCIES);
    for (size_t i = 0; i < builder->notes.count; i++)
        complain("%s", (const char *)builder->notes.entries[i].key);
    if (has_device(builder))
        return write_output(job->output, write_builder, builder);
    if (job->status != EXIT_CANNOT_RUN && job->status != EXIT_NOT_FOUND)
        complain("no OpenCL command of %s was recorded, so %s is not written", job->words[0],
                 job->output);
    return false;
}

static bool convert_guarded(const struct job *job, struct arena *arena) {
    switch (setjmp(*arena->escape)) {
    case 0: return convert(job, arena);
    case JOURNAL_DAMAGED:
        complain("%s wrote over the memory in which it was being recorded", job->words[0]);
        return false;
    default: complain("out of memory"); return false;
    }
}

static int record_program(struct command_line *line) {
    struct option output = {"output", required_argument, NULL, 'o'};
    struct job job = {.output = read_guest_options(line, "+:ho:", output)};
    if (!job.output)
        usage_error(line, "-o FILE is needed");
    job.words = select_platform(line);
    protect_input(line, job.words[0], job.output);
    protect_profiles(line, getenv("MANYCL_PROFILE"), job.output);
    if (!can_write_output(job.output))
        return EXIT_OWN_FAILURE;
    job.folder = make_temporary(true);
    set_variable(JOURNAL_FOLDER_VARIABLE, job.folder);
    job.status = run_guest(job.words);

    list_journals(&job);
    jmp_buf escape;
    struct arena arena = {.escape = &escape};
    bool is_written = convert_guarded(&job, &arena);
    arena_release(&arena);
    remove_folder(&job);
    return is_written || job.status != EXIT_SUCCESS ? job.status : EXIT_OWN_FAILURE;
}

const struct subcommand record_subcommand = {
    "record",
    "Runs an OpenCL program and saves its commands and their work",
    "manycl record -o FILE [OPTION]... [--] PROGRAM [ARGUMENT]...",
    "  -o, --output FILE        the recording, which is also a trace for "
    "Perfetto\n" GUEST_OPTIONS_HELP
    "\nThe exit status is the program's, or 127 if it was not found, 126 if it could\n"
    "not be run, and 125 if it succeeded but no recording could be written.\n",
    record_program,
};
