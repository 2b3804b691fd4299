/* The front end serves pointers of 4 bytes and of 8, in one process. */
#include "tests/frontend/support.h"

static struct build_request sized_request(const char *source, unsigned pointer_size) {
    struct build_request request = request_for(source, NULL);
    request.pointer_size = pointer_size;
    return request;
}

static struct program *build(const char *source, unsigned pointer_size) {
    struct build_request request = sized_request(source, pointer_size);
    return take_program(program_build(&request));
}

/* Each source is built twice in a row, so a build cache that ignored the size would show. */
static void test_constants(void) {
    static const struct {
        const char *expression;
        int with_4, with_8;
    } cases[] = {
        {"sizeof(global int *)", 4, 8},
        {"__alignof__(local char *)", 4, 8},
        {"sizeof(struct node)", 20, 40},
        {"__builtin_offsetof(struct node, count)", 16, 32},
        {"sizeof(size_t) + sizeof(ptrdiff_t) + sizeof(intptr_t) + sizeof(uintptr_t)", 16, 32},
        {"sizeof(sizeof 0)", 4, 8},
        {"sizeof(word)", 4, 8},
        {"sizeof((int *)8 - (int *)4)", 4, 8},
        {"(int *)8 - (int *)16", -2, -2},
        {"sizeof(get_global_id(0))", 4, 8},
        {"sizeof(as_size_t((int *)8))", 4, 8},
        {"(size_t)-1 == 0xffffffff", 1, 0},
        {"(ulong)(char *)0x500000001 >> 32", 0, 5},
        {"(long)(char *)-1 >> 32", 0, -1},
        {"(char *)0xffffffff + 1 == (char *)0", 1, 0},
        {"!((char *)0xffffffff + 1)", 1, 0},
        {"__SIZEOF_POINTER__ + __SIZEOF_SIZE_T__ + __INTPTR_WIDTH__", 40, 80},
        {"sizeof(__PTRDIFF_TYPE__) + sizeof(__SIZE_MAX__)", 8, 16},
        {"IS_LP64", 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "struct node { char tag; global struct node *links[3]; size_t count; };\n"
                 "typedef int word __attribute__((mode(pointer)));\n"
                 "#ifdef __LP64__\n#define IS_LP64 1\n#else\n#define IS_LP64 0\n#endif\n"
                 "constant int value = %s;",
                 cases[i].expression);
        CHECK_EQUAL(take_first_constant(build(source, 4)), cases[i].with_4);
        CHECK_EQUAL(take_first_constant(build(source, 8)), cases[i].with_8);
    }
}

static void test_addresses_in_constants(unsigned size) {
    struct program *program = build("constant int table[4] = {0};"
                                    "constant struct { constant int *p; size_t n; int end; } s ="
                                    "    {table + 3 + (size_t)-1, (size_t)table + 4, 7};",
                                    size);
    const unsigned char *data = program_constant_data(program, NULL);
    uint64_t pointer = 0, number = 0, mask = UINT64_MAX >> (64 - 8 * size);
    memcpy(&pointer, data + 16, size);
    memcpy(&number, data + 16 + size, size);
    CHECK_EQUAL(pointer, ((uintptr_t)data + 8) & mask);
    CHECK_EQUAL(number, ((uintptr_t)data + 4) & mask);
    CHECK_EQUAL(data[16 + 2 * size], 7);
    program_release(program);
}

/* The host fills it in, so it has the host's layout. */
static void test_argument_block(unsigned size) {
    struct program *program = build("kernel void k(char c, global int *a, local int *b) {}", size);
    const struct kernel_signature *kernel = program_kernel(program, 0);
    CHECK_EQUAL(kernel->parameters[1].offset, 8);
    CHECK_EQUAL(kernel->parameters[2].size, 8);
    CHECK_EQUAL(kernel->argument_block_size, 24);
    program_release(program);
}

static void check_ir(const char *source, unsigned size, const char *text) {
    struct program *program = build(source, size);
    char *ir = print_kernel(program, 0);
    CHECK_CONTAINS(ir, text);
    free(ir);
    program_release(program);
}

static void test_lowering(void) {
    const char *copies = "struct s { global int *p; };"
                         "kernel void k(global struct s *a) { a[1].p = a[0].p; }";
    check_ir(copies, 4, "i32 = load global size=4");
    check_ir(copies, 4, "= convert_unsigned");
    check_ir(copies, 4, "store global size=4");
    check_ir(copies, 8, "pointer = load global size=8");
    const char *steps = "kernel void k(global char *a) { a[(size_t)-1] = 0; }";
    check_ir(steps, 4, " -1\n");
    check_ir(steps, 8, " -1\n");
}

/* take_program validates the IR. */
static void test_builtins(unsigned size) {
    program_release(build("kernel void k(global float *a, local float *b, image2d_array_t image) {"
                          "    size_t i = get_global_id(get_work_dim() - 1) + get_local_size(0);"
                          "    event_t copy = async_work_group_strided_copy(b, a, i, i, 0);"
                          "    wait_group_events(1, &copy);"
                          "    vstore4(vload4(i, b) + read_imagef(image, (int4)0), i, a);"
                          "    vstore_half(vload_half(i, (local half *)b), i, (global half *)a);"
                          "    printf(\"%p %zu\", a, get_image_array_size(image));"
                          "}",
                          size));
}

static void test_sizes_do_not_mix(unsigned size, unsigned other_size) {
    struct build_request requests[] = {sized_request("constant int a = sizeof(size_t);", size),
                                       sized_request("constant int b = 2;", other_size)};
    struct program *objects[] = {take_program(program_compile(&requests[0])),
                                 take_program(program_compile(&requests[1]))};
    check_refused(program_link(objects, 2, NULL), BUILD_FAILED, "different pointer sizes");
    check_refused(program_link(objects, 2, "-create-library"), BUILD_FAILED, "pointer sizes");

    unsigned char binary[1024];
    size_t length = program_binary_size(objects[0]);
    CHECK(length <= sizeof binary);
    program_save(objects[0], binary);
    check_refused(program_load(binary, length, other_size, 0), BUILD_BAD_BINARY, "pointer size");
    struct program *loaded = take_program(program_load(binary, length, size, 0));
    CHECK_EQUAL(take_first_constant(take_program(program_link(&loaded, 1, NULL))), size);
    program_release(loaded);
    program_release(objects[0]);
    program_release(objects[1]);
}

int main(void) {
    test_constants();
    for (unsigned size = 4; size <= 8; size += 4) {
        test_addresses_in_constants(size);
        test_argument_block(size);
        test_builtins(size);
        test_sizes_do_not_mix(size, 12 - size);
    }
    test_lowering();
    program_forget_builds();
    return 0;
}
