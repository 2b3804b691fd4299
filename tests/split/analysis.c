/* The compiler's analysis, on kernels whose answers can be worked out by hand. */
#include "compiler/estimate/analysis.h"
#include "tests/frontend/support.h"
#include "tests/support/fixture.h"

#include <math.h>

/* Every kernel has these parameters, and runs over 64 x 32 work-items in groups of 16 x 4. */
enum { A, B, INDEX, N };
enum { WIDTH = 64, HEIGHT = 32, ITEMS = WIDTH * HEIGHT, BUFFER_SIZE = 1 << 20 };

static struct program *program;
static struct work_estimate *latest;

static const struct kernel_analysis *analyse(const char *body) {
    char source[1024];
    snprintf(source, sizeof source,
             "kernel void k(global float *a, global float *b, global int *index, int n) {\n"
             "int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;\n"
             "%s }",
             body);
    fprintf(stderr, "%s\n", body);
    program_release(program);
    program = take_program(try_build(source, ""));
    const struct kernel_analysis *analysis = analyse_kernel(program, 0);
    CHECK(analysis && analysis == analyse_kernel(program, 0));
    return analysis;
}

static const struct work_estimate *estimate_box(const char *body, int32_t n,
                                                const struct group_box *box) {
    const struct kernel_analysis *analysis = analyse(body);
    char block[64] = {0};
    memcpy(block + analysis->signature->parameters[N].offset, &n, sizeof n);
    struct kernel_launch launch = {.arguments = block,
                                   .dimensions = 2,
                                   .global_size = {WIDTH, HEIGHT, 1},
                                   .local_size = {16, 4, 1},
                                   .group_count = {WIDTH / 16, HEIGHT / 4, 1}};
    free(latest);
    latest = estimate_work(analysis, &launch,
                           (uint64_t[]){BUFFER_SIZE, BUFFER_SIZE, BUFFER_SIZE, 0}, box);
    CHECK(latest);
    return latest;
}

static const struct work_estimate *estimate(const char *body, int32_t n) {
    return estimate_box(body, n, NULL);
}

static void check_near(double actual, double expected, double tolerance) {
    bool is_near = fabs(actual - expected) <= (tolerance + 1e-9) * expected;
    if (!is_near)
        fprintf(stderr, "got %f, expected %f\n", actual, expected);
    CHECK(is_near);
}

static void trip_counts(void) {
    static const struct {
        const char *loops;
        int64_t n;
        double turns, tolerance;
        bool is_guess;
    } rows[] = {
        {"for (int k = 0; k < n; k++)", 0, 0, 0, false},
        {"for (int k = 0; k < n; k++)", 5, 5, 0, false},
        {"for (int k = 0; k < n; k++)", INT32_MAX, INT32_MAX, 0, false},
        {"for (int k = 0; k <= n; k += 3)", 999, 334, 0, false},
        {"for (int k = n; k != 0; k--)", 1000, 1000, 0, false},
        {"for (uint k = n; k > 0; k >>= 1)", 1 << 20, 21, 0, false},
        {"for (float k = 0; k < n; k += 0.25f)", 1000, 4000, 0, false},
        {"for (global int *p = index; p < index + n; p++)", 1000, 1000, 0, false},
        {"for (int k = i; k < n; k += 2048)", 2048 * 100, 100, 0, false},
        {"for (int j = 0; j < n; j++) for (int k = 0; k < n; k++)", 1000, 1e6, 0, false},
        {"for (int j = 0; j < n; j++) for (int k = 0; k < j; k++)", 1000, 499500, 0.01, false},
        {"for (int k = 0; k < n; k++) if (k < n / 10)", 10000, 1000, 0.01, false},
        {"for (int k = 0; k < n; k++) if (index[k])", 1000, 500, 0.01, false},
        {"for (int k = 0; k < y * n; k++)", 100, 1550, 0.05, false},
        {"if (x < 16) for (int k = 0; k < n; k++)", 1000, 250, 0.1, false},
        {"for (int k = 0; k < n && index[k]; k++)", 1000, 1000, 0.5, true},
        {"for (int k = 0; k < index[i]; k++)", 0, 16, 0.01, true},
        {"for (int k = 0; n; k++)", 1, 16, 0.01, true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char body[256];
        snprintf(body, sizeof body, "%s a[i] = exp(a[i]);", rows[i].loops);
        const struct work_estimate *work = estimate(body, (int32_t)rows[i].n);
        check_near(work->operations[OPERATION_FLOAT_FUNCTION], rows[i].turns, rows[i].tolerance);
        check_near(work->arguments[A].bytes_written, 4 * rows[i].turns, rows[i].tolerance);
        CHECK_EQUAL(work->is_guess, rows[i].is_guess);
    }
    /* However deep and erratic the loops are, the estimate ends. */
    CHECK(estimate("#define L(k) for (uint k = 1; k != n; k = k * 5 + 1)\n"
                   "L(c) L(d) L(e) L(f) L(g) L(h) L(j) L(k) a[i]++;",
                   0)
              ->is_guess);
}

static void cut_dimension(void) {
    static const struct {
        const char *body;
        unsigned dimension;
    } rows[] = {
        {"a[y * 64 + x] = 1;", 1},
        {"a[x * 32 + y] = 1;", 0},
        {"a[x * n + y] = b[x * n + y];", 0},
        {"a[x * 32 + y] = b[y * 64 + x];", 0}, /* writes weigh more */
        {"a[y * 64 + x] = b[x * 32 + y];", 1},
        {"a[x * index[0] + y] = 1;", 0},
        {"for (int k = 0; k < n; k++) a[x * n + y] += b[x * n + k] * index[k * n + y];", 0},
        {"a[index[0]] = 1;", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        CHECK_EQUAL(estimate(rows[i].body, 32)->cut_dimension, rows[i].dimension);
    struct group_box one_row = {.count = {4, 1, 1}};
    CHECK_EQUAL(estimate_box("a[i] = 1;", 0, &one_row)->cut_dimension, 0);
}

static void check_use(const struct kernel_analysis *analysis, const char *expected) {
    char found[] = "---";
    for (size_t i = A; i <= INDEX; i++)
        found[i] = "-rwx"[analysis->arguments[i].is_read + 2 * analysis->arguments[i].is_written];
    CHECK_CONTAINS(found, expected);
}

static void facts(void) {
    check_use(analyse("a[i] = b[i];"), "wr-");
    check_use(analyse("a[index[i]] += 1;"), "x-r");
    check_use(analyse("(n ? a : b)[i] = 1;"), "ww-");
    check_use(analyse("global float *p[2] = {a, b}; p[index[i]][i] = 1;"), "wwr");
    check_use(analyse("*(global float *)((size_t)b + 4 * i) = 1;"), "-w-");
    check_use(analyse("for (int k = 0; k < n; k++) { a[i] = 1; a = b; }"), "ww-");
    check_use(analyse("**(global int *global *)index = 1;"), "wwx");
    CHECK(analyse("atomic_inc(index);")->arguments[INDEX].is_shared);
    CHECK(!analyse("index[0]++;")->arguments[INDEX].is_shared);

    struct inputs inputs = analyse("a[i + n] = b[index[0]];")->arguments[A].position;
    CHECK(inputs.arguments == argument_bit(N) && inputs.ids && !inputs.memory);
    inputs = analyse("a[i + n] = b[index[0]];")->arguments[B].position;
    CHECK(inputs.arguments == argument_bit(INDEX) && !inputs.ids && inputs.memory);
    /* A loop's bound decides where it ends, but not where any one turn goes. */
    const struct kernel_analysis *analysis =
        analyse("int k = 0; for (; k < n; k++) a[k] = 1; b[k] = 1;");
    CHECK_EQUAL(analysis->arguments[A].position.arguments, 0);
    CHECK_EQUAL(analysis->arguments[B].position.arguments, argument_bit(N));
    CHECK(analysis->control.arguments == argument_bit(N) && !analysis->control.ids);
    analysis =
        analyse("local int t[16]; t[x % 16] = n; barrier(CLK_LOCAL_MEM_FENCE); a[t[0]] = 1;");
    CHECK(analysis->arguments[A].position.arguments & argument_bit(N));
}

static void accesses(void) {
    static const struct {
        const char *body;
        enum access_pattern pattern;
        bool is_repeated;
        uint64_t first_byte, end_byte;
    } rows[] = {
        {"a[i] += 1;", PATTERN_CONTIGUOUS, false, 0, 4 * ITEMS},
        {"b[i] = a[i + n];", PATTERN_CONTIGUOUS, false, 400, 400 + 4 * ITEMS},
        {"b[i] = a[i] + a[i + 1];", PATTERN_CONTIGUOUS, true, 0, 4 * ITEMS + 4},
        {"b[i] = a[2 * i] + a[2 * i + 1];", PATTERN_STRIDED, false, 0, 8 * ITEMS},
        {"b[i] = a[y];", PATTERN_UNIFORM, true, 0, 4 * HEIGHT},
        {"b[i] = a[max(i - 1, 0)];", PATTERN_CONTIGUOUS, false, 0, 4 * ITEMS - 4},
        {"for (int k = 0; k < n; k++) b[i] += a[k];", PATTERN_UNIFORM, true, 0, 400},
        {"for (int k = 0; k < n; k++) b[i] += a[i * n + k];", PATTERN_STRIDED, false, 0,
         400 * ITEMS},
        {"b[i] = a[index[i]];", PATTERN_IRREGULAR, false, 0, BUFFER_SIZE},
        {"b[i] = a[i * i % n];", PATTERN_IRREGULAR, false, 0, BUFFER_SIZE},
        {"b[i] = a[index[0] + x];", PATTERN_CONTIGUOUS, false, 0, BUFFER_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct argument_estimate *use = &estimate(rows[i].body, 100)->arguments[A];
        check_near(use->accesses[rows[i].pattern], use->reads + use->writes, 0);
        CHECK_EQUAL(use->first_byte, rows[i].first_byte);
        CHECK_EQUAL(use->end_byte, rows[i].end_byte);
        CHECK_EQUAL(use->is_repeated, rows[i].is_repeated);
    }
    struct group_box rows_8_to_19 = {.first = {0, 2, 0}, .count = {4, 3, 1}};
    const struct argument_estimate *use =
        &estimate_box("a[i] = 1;", 0, &rows_8_to_19)->arguments[A];
    CHECK_EQUAL(use->first_byte, 4 * WIDTH * 8);
    CHECK_EQUAL(use->end_byte, 4 * WIDTH * 20);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"trip_counts", trip_counts},
                                              {"cut_dimension", cut_dimension},
                                              {"facts", facts},
                                              {"accesses", accesses}};
    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    program_release(program);
    free(latest);
    return status;
}
