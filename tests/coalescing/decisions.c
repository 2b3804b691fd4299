/* Which kernels are coalesced, the reason given for each that is not, and their results. */
#include "tests/support/fixture.h"

enum { ITEMS = 128, GROUP = 64, WORDS = 1 << 13 };

/* The body has `id`, `me` (the local id), `in` with in[i] == i, and `out`, which is all zeros. */
struct example {
    const char *body;
    cl_uint (*expected)(cl_uint id); /* out[id] */
    const char *reason;              /* NULL if it is coalesced */
};

static cl_uint triple(cl_uint id) {
    return 3 * id;
}

static cl_uint mirrored(cl_uint id) {
    return id ^ (GROUP - 1);
}

static cl_uint place_in_group(cl_uint id) {
    return id % GROUP;
}

static cl_uint group_size(cl_uint id) {
    (void)id;
    return GROUP;
}

static cl_uint stretch_sum(cl_uint id) {
    cl_uint sum = 0;
    for (cl_uint at = id * 32; at % 32 != 31; at++)
        sum += at;
    return sum;
}

static const struct example ordinary_examples[] = {
    {"out[id] = in[id] * 3;", triple, NULL},
    {"if (in[id] & 1) out[id] = 3 * id; else out[id] = in[id] + 2 * id;", triple, NULL},
    {"uint sum = 0; for (uint i = 0; i < in[id]; i++) sum += 3; out[id] = sum;", triple, NULL},
    {"local uint ring[64]; ring[me] = in[id]; barrier(CLK_LOCAL_MEM_FENCE);"
     "out[id] = ring[63 - me];",
     mirrored, NULL},
    {"uint table[4] = {id, id, id, id}; table[in[id] & 3] *= 3; out[id] = table[id & 3];", triple,
     NULL},
    /* The last steps of a tree reduction read near neighbours' elements, but those lanes are off.
     */
    {"local uint sums[64]; sums[me] = in[1]; barrier(CLK_LOCAL_MEM_FENCE);\n"
     "#define STEP(test, n) if (test) sums[me] += sums[me + n]; barrier(CLK_LOCAL_MEM_FENCE);\n"
     "STEP(me < 32, 32) STEP(me < 16, 16) STEP(me < 8, 8)"
     "STEP(me < 4, 4) STEP(me <= 1, 2) STEP(get_local_id(0) < 1, 1)"
     "out[id] = sums[0];",
     group_size, NULL},
};

/* These wait for nobody: compare-and-swap loops in their two usual forms, and a loop that counts.
 */
static const struct example atomic_loops[] = {
    {"local uint sum; if (me == 0) sum = 0; barrier(CLK_LOCAL_MEM_FENCE);"
     "uint old; do old = *(volatile local uint *)&sum;"
     "while (atomic_cmpxchg(&sum, old, as_uint(as_float(old) + 1)) != old);"
     "barrier(CLK_LOCAL_MEM_FENCE); out[id] = as_float(sum);",
     group_size, NULL},
    {"local uint sum; if (me == 0) sum = 0; barrier(CLK_LOCAL_MEM_FENCE);"
     "for (uint turn = 0; turn < in[2]; turn++) {"
     "    uint seen = 0, old;"
     "    do { old = seen; seen = atomic_cmpxchg(&sum, old, old + 1); } while (seen != old);"
     "}"
     "barrier(CLK_LOCAL_MEM_FENCE); out[id] = sum / 2;",
     group_size, NULL},
    {"for (int left = atomic_add(&out[id], 0) + 3; left > 0; left--) atomic_add(&out[id], id);",
     triple, NULL},
};

/* These would hang or go wrong in lanes, so not even a forced width coalesces them. */
static const struct example hazards[] = {
    {"local int lock; local uint count;"
     "if (me == 0) lock = count = 0;"
     "barrier(CLK_LOCAL_MEM_FENCE);"
     "while (atomic_cmpxchg(&lock, 0, 1) != 0) {}"
     "count++;"
     "atomic_xchg(&lock, 0);"
     "barrier(CLK_LOCAL_MEM_FENCE);"
     "out[id] = count;",
     group_size, "a work-item may wait for another through atomics or volatile (line 3"},
    {"local uint word; if (me == 0) word = 0; barrier(CLK_LOCAL_MEM_FENCE);"
     "uint free; do free = *(volatile local uint *)&word & ~1;"
     "while (atomic_cmpxchg(&word, free, free | 1) != free);"
     "atomic_xchg(&word, free + 2);"
     "barrier(CLK_LOCAL_MEM_FENCE); out[id] = word / 2;",
     group_size, "a work-item may wait for another through atomics or volatile (line 3"},
    {"local uint chain[65]; if (me == 0) chain[0] = 0;"
     "barrier(CLK_LOCAL_MEM_FENCE);"
     "uint before = chain[me]; chain[me + 1] = before + 1; out[id] = before;",
     place_in_group, "a work-item reads what another writes, with no barrier between (line 3"},
    {"local uint ring[64]; ring[me] = id;"
     "for (uint turn = 0; turn < in[2]; turn++) {"
     "    if (turn != (me & 1)) continue;"
     "    barrier(CLK_LOCAL_MEM_FENCE);"
     "    out[id] = ring[63 - me];"
     "}",
     mirrored, "work-items may reach barriers by different paths (line 3"},
    {"local uint ring[64];"
     "if (me & 1) { ring[me] = id; barrier(CLK_LOCAL_MEM_FENCE); out[id] = ring[63 - me]; }"
     "else { ring[me] = in[id]; barrier(CLK_LOCAL_MEM_FENCE); out[id] = ring[in[63] - me]; }",
     mirrored, "work-items may reach barriers by different paths (line 3"},
    {"local uint chain[65]; if (me == 0) chain[0] = 0;"
     "for (int i = 0; i < me; i++) barrier(CLK_LOCAL_MEM_FENCE);"
     "chain[in[me + 1]] = (out[id] = chain[me]) + 1;"
     "for (int i = me; i < 64; i++) barrier(CLK_LOCAL_MEM_FENCE);",
     place_in_group, "work-items may reach barriers by different paths (line 3"},
    {"local uint turn; if (me == 0) turn = 0; barrier(CLK_LOCAL_MEM_FENCE);"
     "while (turn != me) mem_fence(CLK_LOCAL_MEM_FENCE);"
     "out[id] = turn++;",
     place_in_group, "a work-item may wait for another through atomics or volatile (line 3"},
    {"uint table[10000]; for (int i = 0; i < 10000; i++) table[i] = i * in[3];"
     "out[id] = table[in[id]];",
     triple, "its private arrays are too large"},
};

static const struct example lone_walk = {
    "uint sum = 0, value;"
    "for (int at = id * 32; (value = in[at]) % 32 != 31; at++) sum += value;"
    "out[id] = sum;",
    stretch_sum, "lanes would be slower"};

static void check_example(struct example example, size_t items) {
    static cl_uint in[WORDS], out[WORDS];
    for (cl_uint i = 0; i < WORDS; i++) {
        in[i] = i;
        out[i] = 0;
    }
    char source[1024];
    snprintf(source, sizeof source,
             "kernel void k(global const uint *in, global uint *out) {\n"
             "int id = get_global_id(0), me = get_local_id(0);\n%s\n}\n",
             example.body);
    fprintf(stderr, "%s", source);
    struct fixture cl = open_fixture(0);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    cl_mem buffers[] = {make_buffer(cl.context, sizeof in, in),
                        make_buffer(cl.context, sizeof out, out)};
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        set_buffer(kernel, i, buffers[i]);

    begin_capture();
    cl_int status = clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items,
                                           &(size_t){smaller_of(items, GROUP)}, 0, NULL, NULL);
    const char *log = end_capture();
    SUCCEEDS(status);
    CHECK_CONTAINS(log, example.reason ? "kernel k is not coalesced: " : "kernel k is coalesced: ");
    if (example.reason)
        CHECK_CONTAINS(log, example.reason);
    SUCCEEDS(clFinish(cl.queue));
    for (cl_uint id = 0; id < WORDS; id++)
        CHECK_EQUAL(out[id], id < items ? example.expected(id) : 0);

    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void check_with_reason(struct example example, size_t items, const char *reason) {
    example.reason = reason;
    check_example(example, items);
}

static void check_hazards(void) {
    for (size_t i = 0; i < COUNT_OF(hazards); i++)
        check_example(hazards[i], ITEMS);
}

static void ordinary(void) {
    for (size_t i = 0; i < COUNT_OF(ordinary_examples); i++)
        check_example(ordinary_examples[i], ITEMS);
}

static void declined(void) {
    check_hazards();
    check_example(lone_walk, ITEMS);
    check_with_reason(ordinary_examples[0], 3, "the launch has too few work-items in a row");
}

/* A forced width overrules the cost model only. */
static void forced(void) {
    check_hazards();
    check_with_reason(lone_walk, ITEMS, NULL);
    for (size_t i = 0; i < COUNT_OF(atomic_loops); i++)
        check_example(atomic_loops[i], ITEMS);
    check_with_reason(ordinary_examples[0], 3, NULL);
}

static void off(void) {
    check_with_reason(ordinary_examples[0], ITEMS, "MANYCL_COALESCE is off");
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"ordinary", ordinary}, {"declined", declined}, {"forced", forced}, {"off", off}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
