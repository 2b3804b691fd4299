/* Runs one case file in the standard configurations, or in those given after it. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/kernels/harness/device.h"

static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    CHECK(file != NULL);
    char *text = NULL;
    size_t capacity = 0;
    CHECK(getdelim(&text, &capacity, '\0', file) > 0);
    fclose(file);
    return text;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: %s FILE ['NAME=value ...' ...]\n", arguments[0]);
        return 2;
    }
    char *source = read_file(arguments[1]);
    struct kernel_case *kernel_case = case_parse(source);
    struct configuration *given = allocate((size_t)count * sizeof *given);
    for (int i = 2; i < count; i++)
        given[i - 2] = (struct configuration){arguments[i], i == 2};
    bool passed =
        count > 2 ? case_check(kernel_case, given, (size_t)count - 2)
                  : case_check(kernel_case, standard_configurations, STANDARD_CONFIGURATION_COUNT);
    free(given);
    case_destroy(kernel_case);
    free(source);
    return passed ? 0 : 1;
}
