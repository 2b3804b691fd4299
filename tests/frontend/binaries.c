/* Program binaries: they mean what their source did, old ones still load, damaged ones do not. */
#include "tests/frontend/support.h"

/* version-1.bin was saved from this, and must never be regenerated. */
static const char source[] = "constant int size = sizeof 1.0 * SCALE;\n"
                             "kernel void k(global float *p, float a) {\n"
                             "    p[0] = a * p[1] + sqrt(a);\n"
                             "#pragma OPENCL FP_CONTRACT OFF\n"
                             "#line 300 \"other.cl\"\n"
                             "    p[2] = a * p[3] + \"text\"[size & 3];\n"
                             "}\n";
static const char options[] = "-DSCALE=10 -cl-single-precision-constant -cl-kernel-arg-info";

/* Likewise version-2.bin. The sizes are 5, 6, 8 and 5. */
static const char laid_out[] =
    "typedef int loose __attribute__((aligned(1)));\n"
    "#pragma pack(push, 1)\n"
    "struct a { char c; int i; };\n"
    "_Pragma(\"pack(2)\") struct b { char c; int i; };\n"
    "#pragma pack(pop)\n"
    "#pragma ms_struct on\n"
    "struct c { char c; loose i; };\n"
    "#pragma ms_struct off\n"
    "struct d { char c; loose i; };\n"
    "constant int sizes = sizeof(struct a) * 1000 + sizeof(struct b) * 100 +\n"
    "                     sizeof(struct c) * 10 + sizeof(struct d);\n";

static unsigned char *save(const struct program *program, size_t *size) {
    *size = program_binary_size(program);
    unsigned char *binary = malloc(*size);
    CHECK(binary != NULL);
    program_save(program, binary);
    return binary;
}

static void check_same_meaning(struct program *loaded, const struct program *original) {
    struct program *built = take_program(program_build_loaded(loaded, "-w", 120));
    program_release(loaded);
    char *expected = print_kernel(original, 0), *actual = print_kernel(built, 0);
    CHECK(!strcmp(actual, expected));
    free(expected);
    free(actual);
    CHECK(program_kernel(built, 0)->has_argument_info);
    CHECK_EQUAL(take_first_constant(built), 40);
}

static void test_round_trip(struct program *saved, const struct program *original) {
    size_t size, size_again;
    unsigned char *binary = save(saved, &size);
    struct program *loaded = take_program(program_load(binary, size, sizeof(void *), 0));
    CHECK_EQUAL(program_kind(loaded), program_kind(saved));
    unsigned char *again = save(loaded, &size_again);
    CHECK(size_again == size && !memcmp(again, binary, size));
    free(again);
    free(binary);
    check_refused(program_build_loaded(loaded, "-bad", 120), BUILD_BAD_OPTIONS, "-bad");
    check_same_meaning(loaded, original);
}

static void test_first_version(const struct program *original) {
    size_t size;
    unsigned char *binary = (unsigned char *)contents_of("version-1.bin", &size);
    check_same_meaning(take_program(program_load(binary, size, sizeof(void *), 0)), original);
    for (size_t i = 0; i < size; i++) {
        check_refused(program_load(binary, i, sizeof(void *), 0), BUILD_BAD_BINARY, "binary");
        binary[i] ^= 1 << i % 8;
        check_refused(program_load(binary, size, sizeof(void *), 0), BUILD_BAD_BINARY, "binary");
        binary[i] ^= 1 << i % 8;
    }
    check_refused(program_load(binary, size + 1, sizeof(void *), 0), BUILD_BAD_BINARY, "damaged");
    free(binary);
}

/* The compiler that saved this ignored its attributes, and must never save it again:
 *
 *     void forget(int *p) { *p = 0; }
 *     void other(int *p) __attribute__((alias("forget")));
 *     typedef int wide __attribute__((mode(TI)));
 *     enum both { BELOW = -1, ABOVE = 0xffffffffffffffff };
 *     __attribute__((weak)) constant int sizes = sizeof(wide) * 10 + sizeof(enum both);
 *     __attribute__((weak)) kernel void k(global int *p) {
 *         int generic __attribute__((cleanup(forget))) = sizes;
 *         *p = generic;
 *     }
 */
static void test_attributes_of_first_version(void) {
    size_t size;
    unsigned char *binary = (unsigned char *)contents_of("version-1-attributes.bin", &size);
    for (int saves = 0; saves < 2; saves++) {
        struct program *loaded = take_program(program_load(binary, size, sizeof(void *), 0));
        free(binary);
        binary = save(loaded, &size);
        CHECK_EQUAL(take_first_constant(loaded), 48);
    }
    free(binary);
}

static void check_layout(unsigned char *binary, size_t size) {
    struct program *object = take_program(program_load(binary, size, sizeof(void *), 0));
    CHECK_EQUAL(take_first_constant(take_program(program_link(&object, 1, NULL))), 5685);
    program_release(object);
    free(binary);
}

static void test_layout_pragmas(void) {
    struct build_request request = request_for(laid_out, NULL);
    struct program *object = take_program(program_compile(&request));
    size_t size;
    unsigned char *binary = save(object, &size);
    program_release(object);
    check_layout(binary, size);
    binary = (unsigned char *)contents_of("version-2.bin", &size);
    check_layout(binary, size);
}

static void test_relaxed_maths(void) {
    struct build_request request =
        request_for("kernel void k(global float *p) { p[0] /= p[1]; }", "-cl-fast-relaxed-math");
    struct program *original = take_program(program_build(&request));
    size_t size;
    unsigned char *binary = save(original, &size);
    struct program *loaded = take_program(program_load(binary, size, sizeof(void *), 0));
    struct program *built = take_program(program_build_loaded(loaded, NULL, 120));
    char *text = print_kernel(built, 0);
    CHECK(strstr(text, "f32 = multiply") != NULL);
    free(text);
    free(binary);
    program_release(built);
    program_release(loaded);
    program_release(original);
}

int main(void) {
    struct build_request request = request_for(source, options);
    struct program *executable = take_program(program_build(&request));
    struct program *object = take_program(program_compile(&request));
    struct program *library = take_program(program_link(&object, 1, "-create-library"));
    test_round_trip(executable, executable);
    test_round_trip(object, executable);
    test_round_trip(library, executable);
    test_first_version(executable);
    test_attributes_of_first_version();
    test_layout_pragmas();
    test_relaxed_maths();
    program_release(library);
    program_release(object);
    program_release(executable);
    return 0;
}
