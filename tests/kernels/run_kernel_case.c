/* Runs one case file in the standard configurations and checks its expectations, or else runs it
 * in the configurations given after it. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/kernels/harness/device.h"

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: %s FILE ['NAME=value ...' ...]\n", arguments[0]);
        return 2;
    }
    char *source = case_read_source(arguments[1]);
    struct kernel_case *kernel_case = case_parse(source);
    struct configuration *given = allocate((size_t)count * sizeof *given);
    for (int i = 2; i < count; i++)
        given[i - 2] = (struct configuration){arguments[i], i == 2};
    bool passed =
        count > 2 ? case_check(kernel_case, given, (size_t)count - 2)
                  : case_check(kernel_case, standard_configurations, STANDARD_CONFIGURATION_COUNT);
    passed &= count > 2 || case_meets_expectations(kernel_case);
    free(given);
    case_destroy(kernel_case);
    free(source);
    return passed ? 0 : 1;
}
