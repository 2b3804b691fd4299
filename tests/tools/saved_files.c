/* Kernel files as editors save them build the same as clean ones. */
#include "tests/tools/shell.h"

/* Each defines VALUE as 42. */
static const char *const forms[] = {
    "#define VALUE 40 \\\n + 2\n",
    "#define VALUE 40 \\\r\n + 2\r\n",
    "#define VALUE 40 \\ \r\n + 2\r\n",
    "#define VALUE 40 \\\r + 2\r",
    "\xef\xbb\xbf#define VALUE 42\n",
    "#define VALUE 42 // no final newline",
    /* The same Japanese word in UTF-8, and in Shift-JIS, where its last byte is a backslash. */
    "/* \xe8\xa1\xa8 */ // \xe8\xa1\xa8\n#define VALUE 42\n",
    "/* \x95\x5c */ // \x95\x5c\r\n#define VALUE 42\r\n",
    /* After a whole character, a backslash is one. */
    "#define VALUE 42 // \xe8\xa1\xa8\\\n#undef VALUE\n",
    "#define VALUE 42 // \x95\x5c\\\r\n#undef VALUE\r\n",
};

#define KERNEL "kernel void k(global int *p) { *p = VALUE; }"

static void check_build(const char *command) {
    CHECK(!*shell(0, command));
    CHECK_EQUAL(run_binary("the binary"), 42);
}

int main(void) {
    shell(0, "mkdir -p 'my kernels' 'my headers'");
    write_file("my kernels/includer.cl", "#include \"beside it.h\"\r\n" KERNEL);
    write_file("my kernels/beside it.h", "#include <the form.h>");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char source[256];
        snprintf(source, sizeof source, "%s\n" KERNEL, forms[i]);
        write_file("my kernels/the form.cl", source);
        check_build("manycl build 'my kernels/the form.cl' -o 'the binary'");
        write_file("my headers/the form.h", forms[i]);
        check_build("manycl build 'my kernels/includer.cl' -I 'my headers' -o 'the binary'");
    }

    write_file("lines.cl", "// \x95\x5c\r\n#define A \\\r\n 1\r\n#error here\r\n");
    CHECK_CONTAINS(shell(1, "manycl build lines.cl"), "lines.cl:4:");
    return 0;
}
