/* manycl build: compiles a kernel file as clBuildProgram would, and shows what comes of it. */
#include "common/quantity.h"
#include "tools/fit.h"
#include "tools/guest.h"
#include "tools/library.h"
#include "tools/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reading stops here, which is past the compiler's limit on source size. */
enum { LONGEST_READ = 128 << 20 };

/* The compiler's own choice of a work-group has up to this many work-items. */
enum { USUAL_GROUP_SIZE = 256 };

struct job {
    const char *input, *output;
    char *options; /* as clBuildProgram takes them; NULL if there are none */
    bool wanted[DESCRIBE_REPORT + 1];
    size_t local_size[3]; /* zeros if none was given */
    bool must_fit;
    struct device_target target;
};

/* The command line */

static void add_option(struct job *job, const char *option, const char *value) {
    char *escaped = must_have(calloc(strlen(value) + 1, 2)), *end = escaped;
    for (; *value; *end++ = *value++)
        if (*value == '"' || *value == '\\')
            *end++ = '\\';
    char *earlier = job->options;
    job->options = format_text("%s %s \"%s\"", earlier ? earlier : "", option, escaped);
    free(earlier);
    free(escaped);
}

/* Words such as -cl-mad-enable are no clusters of letters. The compiler itself judges them. */
static void take_compiler_flags(const struct command_line *line, struct job *job) {
    for (const char *word; !line->is_past_options && (word = line->words[optind]) &&
                           word[0] == '-' && !strchr("-hoDUI", word[1]);
         optind++)
        add_option(job, "", word);
}

static void take_local_size(const struct command_line *line, struct job *job) {
    char *words = format_text("%s", optarg), *rest = words;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t size = 1;
        const char *word = strsep(&rest, ",");
        if ((word && !quantity_parse(QUANTITY_COUNT, word, &size)) || size < 1 ||
            size > UINT16_MAX || (d == 2 && rest))
            usage_error(line, "--local is '%s', but accepts up to three sizes, such as 16,16",
                        optarg);
        job->local_size[d] = size;
    }
    free(words);
}

static void take_option(const struct command_line *line, struct job *job, int option) {
    job->must_fit |= option == 'p' || option == 'd' || option == 'l';
    switch (option) {
    case 'p': take_setting(line, "profile", optarg); break;
    case 'd': take_setting(line, "driver", optarg); break;
    case 'l': take_local_size(line, job); break;
    case OPERAND: take_operand(line, &job->input); break;
    case 'o': job->output = optarg; break;
    case 'r': job->wanted[DESCRIBE_REPORT] = true; break;
    case 'e':
        if (strcmp(optarg, "ir") != 0 && strcmp(optarg, "c") != 0)
            usage_error(line, "--emit is '%s', but accepts ir or c", optarg);
        job->wanted[*optarg == 'c' ? DESCRIBE_C : DESCRIBE_IR] = true;
        break;
    default: add_option(job, (char[]){'-', (char)option, '\0'}, optarg);
    }
}

static void read_command_line(struct command_line *line, struct job *job) {
    static const struct option options[] = {
        {"report", no_argument, NULL, 'r'},        {"emit", required_argument, NULL, 'e'},
        {"profile", required_argument, NULL, 'p'}, {"driver", required_argument, NULL, 'd'},
        {"local", required_argument, NULL, 'l'},   HELP_AND_END};
    take_compiler_flags(line, job);
    for (int option; (option = next_option(line, "-:ho:D:U:I:", options)) != END_OF_OPTIONS;) {
        take_option(line, job, option);
        take_compiler_flags(line, job);
    }
    if (!job->input)
        usage_error(line, "a kernel file is needed");
    if (job->output)
        protect_input(line, job->input, job->output);
}

/* Files */

/* Text for the caller to free, or NULL after a complaint. */
static char *read_source(const char *path, size_t *length) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = NULL;
    *length = 0;
    for (size_t size = 1 << 16; file && size <= LONGEST_READ; size *= 2) {
        text = must_have(realloc(text, size + 1));
        *length += fread(text + *length, 1, size - *length, file);
        text[*length] = '\0';
        if (*length < size)
            break;
    }
    if (!file || ferror(file)) {
        complain("cannot read %s: %s", path, strerror(errno));
        free(text);
        text = NULL;
    }
    if (file && file != stdin)
        fclose(file);
    return text;
}

struct binary {
    unsigned char *bytes;
    size_t size;
};

static bool write_bytes(FILE *file, void *contents) {
    const struct binary *binary = contents;
    return fwrite(binary->bytes, 1, binary->size, file) == binary->size;
}

static bool write_binary(const struct tool_calls *calls, const struct program *program,
                         const char *path) {
    size_t size = calls->program_binary_size(program);
    struct binary binary = {must_have(malloc(size)), size};
    calls->program_save(program, binary.bytes);
    bool is_written = write_output(path, write_bytes, &binary);
    free(binary.bytes);
    return is_written;
}

/* Building */

/* The file is given as a header and included. So messages have its name, and its own includes are
 * found beside it. */
static struct build_result build_text(const struct tool_calls *calls, const struct job *job,
                                      const char *text, size_t length) {
    char *name = format_text("%s", strcmp(job->input, "-") == 0 ? "<stdin>" : job->input);
    for (char *c = name; *c; c++)
        if (strchr("\"\r\n", *c) || (c[0] == '?' && c[1] == '?'))
            *c = '_'; /* which #include could not spell */
    char *source = format_text("#include \"%s\"\n", name);
    struct build_request request = calls->target_build_request(&job->target);
    request.source = source;
    request.length = strlen(source);
    request.options = job->options;
    request.headers = &(struct build_header){name, text, length};
    request.header_count = 1;
    struct build_result result = calls->program_build(&request);
    free(source);
    free(name);
    return result;
}

static struct fit fit_of(const struct tool_calls *calls, const struct job *job,
                         const struct program *program, size_t index) {
    return (struct fit){calls, &job->target, calls->program_kernel(program, index),
                        job->local_size};
}

static void print_description(const struct fit *fit, struct program *program, size_t index,
                              enum description what) {
    size_t size[3];
    assume_local_size(fit, size);
    size_t group_size = size[0] * size[1] * size[2];
    bool is_settled = (fit->local_size[0] || group_size < USUAL_GROUP_SIZE) &&
                      group_size <= KERNEL_MAX_GROUP_SIZE;
    const struct jit_options *options = must_have((void *)fit->calls->jit_options(fit->target));
    char *text = must_have(
        fit->calls->describe_kernel(program, index, options, is_settled ? size : NULL, what));
    printf("%s%s", index > 0 ? "\n" : "", text);
    free(text);
    if (what == DESCRIBE_REPORT)
        print_needs(fit);
}

/* Returns whether all kernels fit, or need not. */
static bool examine_kernels(const struct tool_calls *calls, const struct job *job,
                            struct program *program) {
    size_t count = calls->program_kernel_count(program);
    for (size_t what = 0; what < COUNT_OF(job->wanted); what++) {
        for (size_t i = 0; job->wanted[what] && i < count; i++) {
            struct fit fit = fit_of(calls, job, program, i);
            print_description(&fit, program, i, (enum description)what);
        }
    }
    fflush(stdout);
    bool all_fit = true;
    for (size_t i = 0; job->must_fit && i < count; i++) {
        struct fit fit = fit_of(calls, job, program, i);
        all_fit &= check_needs(&fit);
    }
    return all_fit;
}

static int deliver(const struct tool_calls *calls, const struct job *job,
                   const struct build_result *result) {
    const char *log = result->log ? result->log : "";
    fputs(log, stderr);
    if (result->status == BUILD_OUT_OF_MEMORY)
        complain("out of memory");
    if (!result->program)
        return result->status == BUILD_BAD_OPTIONS ? EXIT_USAGE : EXIT_FAILURE;
    if (!examine_kernels(calls, job, result->program))
        return EXIT_FAILURE;
    bool is_written = !job->output || write_binary(calls, result->program, job->output);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int build_file(struct command_line *line) {
    struct job job = {0};
    read_command_line(line, &job);
    struct library library;
    size_t length;
    char *text = library_open(&library) ? read_source(job.input, &length) : NULL;
    int status = EXIT_FAILURE;
    if (text) {
        job.target = library_target(&library);
        struct build_result result = build_text(library.calls, &job, text, length);
        status = deliver(library.calls, &job, &result);
        library.calls->program_release(result.program);
        free(result.log);
    }
    free(text);
    free(job.options);
    return status;
}

const struct subcommand build_subcommand = {
    "build",
    "Compiles and checks a kernel file, and explains how it will run",
    "manycl build FILE.cl [OPTION]...",
    "  -o BINARY          Writes a binary for clCreateProgramWithBinary\n"
    "  --report           Prints each kernel's width, how each access is made, and its memory\n"
    "  --profile PROFILE  Builds for that target, and fails if a kernel does not fit it\n"
    "  --driver DRIVER    The same for a driver's target: threads or riscv\n"
    "  --local X,Y,Z      The work-group size that must fit\n"
    "  --emit ir|c        Prints each kernel's final IR, or the C that libtcc gets\n"
    "  -D NAME[=VALUE]    Defines a macro; -U NAME undefines one\n"
    "  -I FOLDER          Looks for included files here\n"
    "  -w, -Werror, -cl-* As for clBuildProgram\n\n"
    "FILE may be - for standard input. The exit status is 1 if it does not compile or fit.\n",
    build_file,
};
