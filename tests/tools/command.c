/* The manycl command's options, output and exit statuses. */
#include "tests/tools/shell.h"

/* In order: some use files that earlier ones leave. */
static const struct {
    const char *command;
    int status;
    const char *output; /* a part of it */
} cases[] = {
    {"manycl --version", 0, "manycl " MANYCL_VERSION "\n"},
    {"manycl --help", 0, "  build "},
    {"manycl --help >/dev/full", 1, "cannot write"},
    {"manycl", 2, "Try 'manycl --help'"},
    {"manycl fly", 2, "unknown command 'fly'"},

    {"manycl info -h", 0, "Usage: manycl info"},
    {"manycl info more", 2, "unexpected argument 'more'"},
    {"MANYCL_PES=3,5 MANYCL_DEVICE_TYPE=gpu manycl info", 0, "Device 1         GPU, 5 PEs"},
    {"MANYCL_ISA=portable manycl info", 0, "Instruction set  portable"},
    {"PATH=$BUILD/bin manycl info", 0, "libtcc alone"},
    {"manycl info", 0, "libtcc           compiled and loaded"},
    {"manycl info", 0, "System compiler  compiled and loaded"},
    {"mkdir -p bad && ln -sf /bin/false bad/cc && PATH=$PWD/bad:$PATH manycl info", 0,
     "System compiler  FAILED on a test kernel"},
    {"manycl info", 0, "files/cache"},
    {"OCL_ICD_VENDORS=$BUILD manycl info", 0, "sees ManyCL, as platform 1 of 1"},
    {"manycl info", 0, "does not see ManyCL\nRemedy"},
    {": >libOpenCL.so.1; LD_LIBRARY_PATH=. manycl info", 0, "none is installed"},
    {"ln -sf \"$BUILD/bin/manycl\" link && ./link info", 0, "/lib/libmanycl.so"},
    {"cp \"$BUILD/bin/manycl\" alone && ./alone info", 1, "cannot find libmanycl.so"},

    {"manycl run --help", 0, "--reserve"},
    {"manycl run --", 2, "a program is needed"},
    {"manycl run --pes", 2, "--pes needs a value"},
    {"manycl run --pes 0 true", 2, "from 1 to 4096"},
    {"manycl run --reserve=add true", 2, "--reserve is 'add'"},
    {"manycl run -o out true", 2, "unknown option '-o'"},
    {"manycl run manycl info", 0, "Device 0         any type, 64 PEs"},
    {"MANYCL_DEVICE_TYPE=cpu manycl run printenv MANYCL_DEVICE_TYPE", 0, "cpu\n"},
    {"manycl run --device-type=gpu printenv MANYCL_DEVICE_TYPE", 0, "gpu\n"},
    {"manycl run --pesky true", 2, "unknown option '--pesky'"},
    {"manycl run --pes 7 -- linearsearch --size 1000", 0, "ManyCL PE array, 7 PEs"},
    {"manycl run --pes=4 --reserve black_scholes=9 blackScholes --size 99", 0, "asks for 9 PEs"},
    {"LD_LIBRARY_PATH=. manycl run linearsearch --size 1000", 0, "PASSED"},
    {"manycl run manycl info", 0, "/lib/manycl/libOpenCL.so.1 sees ManyCL"},
    {"manycl run env -u LD_LIBRARY_PATH linearsearch --size 1000", 0, "ManyCL PE array"},
    {"LD_LIBRARY_PATH=/kept manycl run printenv LD_LIBRARY_PATH", 0, "/lib/manycl:/kept\n"},
    {"manycl run sh -c 'echo $0; exit 42' --help", 42, "--help\n"},
    {"./alone run true", 125, "cannot find"},
    {"manycl run ./copy.cl", 126, "cannot run ./copy.cl"},
    {"manycl run ./absent", 127, "cannot run ./absent"},

    {"manycl build --help", 0, "--emit"},
    {"manycl build", 2, "a kernel file is needed"},
    {"manycl build copy.cl copy.cl", 2, "unexpected argument"},
    {"manycl build -- copy.cl -w", 2, "unexpected argument '-w'"},
    {"manycl build -w -cl-mad-enable --report -D X -- copy.cl", 0, "copy"},
    {"manycl build copy.cl -I", 2, "-I needs a value"},
    {"manycl build copy.cl --emit asm", 2, "ir or c"},
    {"manycl build copy.cl -O9", 2, "'-O9' is not a compiler option"},
    {"manycl build copy.cl -o ./copy.cl", 2, "would overwrite"},
    {"manycl build absent.cl", 1, "cannot read absent.cl"},
    {"manycl build .", 1, "cannot read ."},
    {"manycl build copy.cl -o absent/binary", 1, "cannot write absent/binary"},
    {"manycl build copy.cl -Dfrom=7", 1, "copy.cl:1:"},
    {"echo '#warning odd' | manycl build -", 0, "<stdin>:1:"},
    {"echo '#warning odd' | manycl build - -Werror", 1, "error"},
    {"manycl build --report -- copy.cl", 0, "global store, contiguous"},
    {"manycl build --report copy.cl | grep gathered", 0, "copy.cl:3:"},
    {"echo 'kernel void k(global int *p) { local int l[999]; int a[64]; a[*p] = l[*p]; barrier(0); "
     "*p = a[1]; }' >big.cl; manycl build big.cl --profile epiphany3 --local 8,4 --report",
     0, "  local and private memory: 12188 bytes of 32768\n"},
    {"manycl build big.cl --profile epiphany3 --report", 0, "keep 112 work-items at once"},
    {"manycl build big.cl --profile epiphany3 --local 120 --report", 1,
     "k needs 34716 bytes of local and private memory, and a PE has 32768"},
    {"manycl build copy.cl --profile epiphany3 --local 32,32", 1, "and the device allows 256"},
    {"manycl build copy.cl --local 8,0", 2, "--local is '8,0'"},
    {"echo 'double x;' | manycl build - --profile epiphany3", 1, "has no doubles"},
    {"manycl build copy.cl --driver riscv --emit c", 0, "call_host"},
    {"manycl run --driver arm true", 2, "accepts threads, riscv"},
    {"manycl build --emit=ir copy.cl", 0, "copy"},
    {"manycl build --emit c copy.cl", 0, "void "},
};

int main(void) {
    /* Whatever the machine has registered stays out of sight. */
    setenv("OCL_ICD_VENDORS", "none.icd", 1);
    write_file("copy.cl", "kernel void copy(global int *to, global int *from) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    to[i] = from[i * i];\n"
                          "}\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(shell(cases[i].status, cases[i].command), cases[i].output);

    write_file("macros.cl", "kernel void k(global int *p) { *p = SUM * sizeof TEXT; }");
    CHECK(!*shell(0, "manycl build macros.cl -D 'SUM=(2 + 3)' '-DTEXT=\"a \\\\\"' -o binary"));
    CHECK_EQUAL(run_binary("binary"), 5 * sizeof "a \\");
    return 0;
}
