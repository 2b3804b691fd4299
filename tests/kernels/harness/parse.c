/* Reading a case's opening comment. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/kernels/harness/device.h"

static const char blanks[] = " \t\r";

static void require(bool holds, const char *what, const char *where) {
    if (holds)
        return;
    fprintf(stderr, "malformed case: expected %s at \"%.40s\"\n", what, where);
    exit(2);
}

static bool accept(char **cursor, const char *word) {
    *cursor += strspn(*cursor, blanks);
    if (strncmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    return true;
}

static bool accept_number(char **cursor, long double *number) {
    char *start = *cursor;
    *number = strtold(start, cursor);
    return *cursor != start;
}

static size_t parse_size(char **cursor) {
    long double number;
    require(accept_number(cursor, &number) && number >= 0, "a size", *cursor);
    return (size_t)number;
}

static void parse_type(char **cursor, struct case_argument *argument) {
    size_t index = 0;
    while (index < NUMBER_TYPE_COUNT && !accept(cursor, number_types[index].name))
        index++;
    require(index < NUMBER_TYPE_COUNT, "a type", *cursor);
    argument->type = &number_types[index];
    argument->width = **cursor >= '1' && **cursor <= '9' ? (unsigned)parse_size(cursor) : 1;
    argument->count = argument->width == 3 ? 4 : argument->width;
    if (accept(cursor, "[")) {
        argument->count *= parse_size(cursor);
        require(accept(cursor, "]"), "]", *cursor);
    }
    argument->size = argument->count * argument->type->size;
}

static void *parse_values(char **cursor, const struct case_argument *argument) {
    void *values = allocate(argument->size);
    if (accept(cursor, "random")) {
        random_fill(&(struct random){parse_size(cursor)}, argument->type, values, argument->count);
        return values;
    }
    bool repeats = accept(cursor, "repeat");
    char *first = *cursor;
    for (size_t i = 0; i < argument->count; i++) {
        long double value;
        if (argument->width == 3 && i % 4 == 3)
            continue;
        if (!accept_number(cursor, &value)) {
            require(repeats, "a value", *cursor);
            *cursor = first;
            require(accept_number(cursor, &value), "a value to repeat", first);
        }
        number_store(argument->type, values, i, value);
    }
    for (long double unused; repeats && accept_number(cursor, &unused);)
        continue;
    return values;
}

static void parse_argument(char *cursor, struct kernel_case *kernel_case,
                           struct case_launch *launch, bool is_output) {
    size_t index = parse_size(&cursor);
    require(index < CASE_MAX_ARGUMENTS, "a smaller index", cursor);
    struct case_argument *argument = &launch->arguments[index];
    size_t earlier_size = argument->size;
    argument->kind = accept(&cursor, "buffer")  ? ARGUMENT_BUFFER
                     : accept(&cursor, "local") ? ARGUMENT_LOCAL
                                                : ARGUMENT_VALUE;
    parse_type(&cursor, argument);
    require(earlier_size == 0 || earlier_size == argument->size, "the same size as before", cursor);
    if (is_output) {
        require(argument->kind == ARGUMENT_BUFFER, "a buffer", cursor);
        argument->is_output = true;
        argument->result_offset = kernel_case->results_size;
        kernel_case->results_size += argument->size;
        argument->expected = accept(&cursor, "any") ? NULL : parse_values(&cursor, argument);
        if (accept(&cursor, "tolerance"))
            require(accept_number(&cursor, &argument->tolerance) &&
                        (accept(&cursor, "ulp") || !argument->type->is_real),
                    "a tolerance in ulp", cursor);
    } else if (accept(&cursor, "NULL")) {
        argument->kind = ARGUMENT_NULL;
    } else if (argument->kind != ARGUMENT_LOCAL) {
        argument->initial = parse_values(&cursor, argument);
    }
    require(cursor[strspn(cursor, blanks)] == '\0', "the end of the line", cursor);
}

static void parse_sizes(char *cursor, size_t sizes[3]) {
    long double size;
    for (size_t i = 0; i < 3; i++)
        sizes[i] = accept_number(&cursor, &size) ? (size_t)size : 0;
}

static const char *rest_of_line(const char *cursor) {
    return cursor + strspn(cursor, blanks);
}

static void parse_expectation(char *cursor, struct case_launch *launch, bool is_ir) {
    require(launch->expectation_count < CASE_MAX_EXPECTATIONS, "fewer expectations", cursor);
    char *rest = cursor;
    long double count;
    bool is_counted = accept_number(&rest, &count) && count >= 0 && accept(&rest, "times ");
    const char *pattern = rest_of_line(is_counted ? rest : cursor);
    require(*pattern, "text", cursor);
    launch->expectations[launch->expectation_count++] =
        (struct case_expectation){is_ir, is_counted ? (long)count : CASE_AT_LEAST_ONCE, pattern};
}

static void parse_entry(char *line, struct kernel_case *kernel_case, struct case_launch *launch) {
    bool in_test = kernel_case->launch_count > 0;
    if (accept(&line, "name:"))
        launch->name = rest_of_line(line);
    else if (accept(&line, "kernel_name:"))
        launch->kernel_name = rest_of_line(line);
    else if (accept(&line, "build_options:"))
        kernel_case->build_options = rest_of_line(line);
    else if (accept(&line, "dimensions:"))
        launch->dimensions = (unsigned)parse_size(&line);
    else if (accept(&line, "global_size:"))
        parse_sizes(line, launch->global_size);
    else if (accept(&line, "local_size:"))
        parse_sizes(line, launch->local_size);
    else if (accept(&line, "global_offset:"))
        parse_sizes(line, launch->global_offset);
    else if (accept(&line, "expect_report:"))
        parse_expectation(line, launch, false);
    else if (accept(&line, "expect_ir:"))
        parse_expectation(line, launch, true);
    else if (in_test && accept(&line, "arg_in:"))
        parse_argument(line, kernel_case, launch, false);
    else if (in_test && accept(&line, "arg_out:"))
        parse_argument(line, kernel_case, launch, true);
    else
        require(accept(&line, "clc_version_min:") || accept(&line, "[config]") || !*line,
                "a known key", line);
}

static char *extract_header(const char *source) {
    const char *start = strstr(source, "/*!"), *end = strstr(source, "!*/");
    require(start && end && end >= start + 3, "the opening comment", source);
    char *header = allocate((size_t)(end - start));
    memcpy(header, start + 3, (size_t)(end - start) - 3);
    for (char *join = strstr(header, "\\\n"); join; join = strstr(join, "\\\n"))
        join[0] = join[1] = ' ';
    return header;
}

struct kernel_case *case_parse(const char *source) {
    struct kernel_case *kernel_case = allocate(sizeof *kernel_case);
    kernel_case->source = source;
    kernel_case->header = extract_header(source);
    struct case_launch defaults = {
        .name = "", .kernel_name = "k", .dimensions = 1, .global_size = {1}};
    struct case_launch *launch = &defaults;
    for (char *rest = kernel_case->header; rest;) {
        char *line = strsep(&rest, "\n");
        size_t length = strcspn(line, "#");
        while (length && strchr(blanks, line[length - 1]))
            length--;
        line[length] = '\0';
        if (accept(&line, "[test]")) {
            require(kernel_case->launch_count < CASE_MAX_LAUNCHES, "fewer tests", line);
            launch = &kernel_case->launches[kernel_case->launch_count++];
            *launch = defaults;
        } else {
            parse_entry(line, kernel_case, launch);
        }
    }
    require(kernel_case->results_size > 0, "an output", source);
    return kernel_case;
}

void case_destroy(struct kernel_case *kernel_case) {
    for (size_t i = 0; i < kernel_case->launch_count; i++) {
        for (size_t j = 0; j < CASE_MAX_ARGUMENTS; j++) {
            free(kernel_case->launches[i].arguments[j].initial);
            free(kernel_case->launches[i].arguments[j].expected);
        }
    }
    free(kernel_case->header);
    free(kernel_case);
}

char *case_read_source(const char *path) {
    FILE *file = fopen(path, "r");
    CHECK(file != NULL);
    char *text = NULL;
    size_t capacity = 0;
    CHECK(getdelim(&text, &capacity, '\0', file) > 0);
    fclose(file);
    return text;
}
