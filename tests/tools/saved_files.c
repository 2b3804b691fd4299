/* Kernel files as editors save them build the same as clean ones, or the message says why not. */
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
    /* In a comment, a backslash joins lines only after an ASCII byte. In code it always does. */
    "// \xe8\xa1\xa8\\\n#define VALUE 42\n",
    "#define A 40 // \xe8\xa1\xa8 \\\n\x95\x5c\n#define VALUE A + 2\n",
    "enum { voil\xc3\xa0 = 40 };\n#define VALUE voil\xc3\xa0\\\n + 2\n",
    "#define VALUE 42 // \x95\x5c\\\r\n#undef VALUE\r\n",
    /* Two files joined, each with its byte-order mark. */
    "\xef\xbb\xbf#define A 42\n\xef\xbb\xbf#define VALUE A\n",
    /* The last byte of this letter is that of a no-break space. */
    "enum { voil\xc3\xa0 = 42, voil = 1 };\n#define VALUE voil\xc3\xa0\n",
    "#if 0\n\xe2\x80\x9cprose\xc2\xa0\xe2\x80\x9d\n\xc2\xa0#endif\n#define VALUE 42\n",
};

static const struct {
    const char *text;
    int status;
    const char *message;
} pasted[] = {
    {"constant int\xc2\xa0x = 1\xc2\xa0;", 0, "1:13: warning: this is a no-break space (U+00A0)"},
    {"#define\xa0X\n", 0, "1:8: warning: this is a no-break space (Windows-1252)"},
    {"\x81\x40typedef int x;", 0, "1:1: warning: this is a full-width space (Shift-JIS)"},
    {"constant char c = \xe2\x80\x98x\xe2\x80\x99;", 1,
     "1:19: error: this is a smart quote (U+2018); type ' instead"},
    {"#include \x93x.h\x94", 1, "1:10: warning: this is a smart quote (Windows-1252); type \""},
    {"constant int x = 2\xe2\x80\x93x;", 1, "1:19: error: this is an en dash (U+2013); type -"},
    {"typedef int x;\r\n\x1a", 1, "2:1: error: stray control character 0x1A"},
};

#define KERNEL "kernel void k(global int *p) { *p = VALUE; }"

static void check_build(const char *command) {
    CHECK(!*shell(0, command));
    CHECK_EQUAL(run_binary("the binary"), 42);
}

static void check_messages(void) {
    for (size_t i = 0; i < COUNT_OF(pasted); i++) {
        write_file("pasted.cl", pasted[i].text);
        CHECK_CONTAINS(shell(pasted[i].status, "manycl build pasted.cl"), pasted[i].message);
    }
    /* The names without a byte order get a byte-order mark. */
    static const char *const wide[] = {"UTF-16", "UTF-16LE", "UTF-16BE",
                                       "UTF-32", "UTF-32LE", "UTF-32BE"};
    write_file("narrow.cl", KERNEL);
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        char command[128];
        snprintf(command, sizeof command, "iconv -t %s narrow.cl >wide.cl && manycl build wide.cl",
                 wide[i]);
        const char *log = shell(1, command);
        CHECK_CONTAINS(log, "wide.cl has a NUL byte");
        CHECK_CONTAINS(log, "save it as UTF-8");
    }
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
    check_messages();
    return 0;
}
