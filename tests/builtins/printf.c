/* What printf writes to the standard output, and what it returns. */
#include "tests/check.h"
#include "tests/kernels/harness/device.h"

#include <unistd.h>

static const struct print {
    const char *arguments;
    const char *output; /* NULL if the call must fail */
} prints[] = {
    {"\"plain, 100%%\"", "plain, 100%"},
    {"\"%d %u %x\", -5, -5, (uchar)200", "-5 4294967291 c8"},
    {"\"[%-5d][%+05d][%.3i][%#o][%*d]\", 1, 2, 3, 8, 3, 4", "[1    ][+0002][003][010][  4]"},
    {"\"%ld %lu %hhd %hx\", -1L << 40, ~0UL, 255, -1",
     "-1099511627776 18446744073709551615 -1 ffff"},
    {"\"%.2f %e %G %a\", 1.5f, 1e10, 1e-10f, 0.5f", "1.50 1.000000e+10 1E-10 0x1p-1"},
    {"\"%f %F\", INFINITY, -INFINITY", "inf -INF"},
    {"\"%c%3c %s %.2s\", 'a', 'b', \"text\", \"cut\"", "a  b text cu"},
    {"\"%2.1v3hlf\", (float3)(1, 2.25f, -3)", "1.0,2.2,-3.0"},
    {"\"%#v4hhx %v2ld\", (char4)(-1, 2, 3, 4), (long2)(-1, 1L << 32)",
     "0xff,0x2,0x3,0x4 -1,4294967296"},
    {"\"%d %d\", 1", NULL},
    {"\"%s\", 7", NULL},
    {"\"%f\", 7", NULL},
    {"\"%v4hld\", (int2)0", NULL},
    {"\"%n\", r", NULL},
    {"\"%999999999999d\", 1", NULL},
    {"\"cut short %\"", NULL},
};

enum { WORK_ITEMS = 70 };

static void capture(cl_kernel kernel, int results[WORK_ITEMS], char *output, size_t capacity) {
    FILE *file = tmpfile();
    int original = dup(STDOUT_FILENO);
    CHECK(file && original >= 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    device_run(kernel, WORK_ITEMS, &(struct host_array){results, WORK_ITEMS * sizeof(int)}, 1);
    fflush(stdout);
    CHECK(dup2(original, STDOUT_FILENO) >= 0);
    close(original);
    rewind(file);
    output[fread(output, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

static bool check_print(const struct print *print) {
    int results[WORK_ITEMS] = {0};
    char output[256];
    capture(device_compile("kernel void k(global int *r) {\n"
                           "    if (get_global_id(0) == 5) *r = 10 + printf(%s);\n"
                           "}\n",
                           print->arguments),
            results, output, sizeof output);
    bool passed = strcmp(output, print->output ? print->output : "") == 0 &&
                  results[0] == (print->output ? 10 : 9);
    if (!passed)
        fprintf(stderr, "printf(%s) wrote \"%s\" and gave %d\n", print->arguments, output,
                results[0] - 10);
    return passed;
}

static void test_each_work_item_prints_whole_lines(void) {
    int results[WORK_ITEMS] = {0};
    char output[2048], line[32];
    size_t length = 0;
    capture(device_compile(
                "kernel void k(global int *r) {\n"
                "    int i = get_global_id(0);\n"
                "    if (i %% 3) printf(\"<%%d is %%s>\\n\", i, i & 1 ? \"odd\" : \"not\");\n"
                "}\n"),
            results, output, sizeof output);
    for (int i = 0; i < WORK_ITEMS; i++) {
        if (i % 3 == 0)
            continue;
        length += (size_t)snprintf(line, sizeof line, "<%d is %s>\n", i, i & 1 ? "odd" : "not");
        CHECK_CONTAINS(output, line);
    }
    CHECK_EQUAL(strlen(output), length);
}

static void test_wide_field(void) {
    enum { WIDTH = 100000 };
    static char output[WIDTH + 2];
    int results[WORK_ITEMS] = {0};
    capture(device_compile("kernel void k(global int *r) {\n"
                           "    if (get_global_id(0) == 5) printf(\"%%%dd\", 7);\n"
                           "}\n",
                           WIDTH),
            results, output, sizeof output);
    CHECK_EQUAL(strlen(output), WIDTH);
    CHECK_EQUAL(output[WIDTH - 1], '7');
}

int main(void) {
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(prints); i++)
        passed &= check_print(&prints[i]);
    test_each_work_item_prints_whole_lines();
    test_wide_field();
    return !passed;
}
