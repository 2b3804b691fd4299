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
    struct program *loaded = take_program(program_load(binary, size));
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
    check_same_meaning(take_program(program_load(binary, size)), original);
    for (size_t i = 0; i < size; i++) {
        check_refused(program_load(binary, i), BUILD_BAD_BINARY, "binary");
        binary[i] ^= 1 << i % 8;
        check_refused(program_load(binary, size), BUILD_BAD_BINARY, "binary");
        binary[i] ^= 1 << i % 8;
    }
    check_refused(program_load(binary, size + 1), BUILD_BAD_BINARY, "damaged");
    free(binary);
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
    program_release(library);
    program_release(object);
    program_release(executable);
    return 0;
}
