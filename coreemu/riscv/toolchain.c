#include "coreemu/riscv/toolchain.h"

#include "common/process/c_compiler.h"
#include "common/settings.h"
#include "coreemu/riscv/image.h"
#include "coreemu/riscv/memory.h"
#include "coreemu/riscv/protocol.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* There is no other tier to fall back on, so this is generous. */
enum { COMPILER_SECONDS = 600 };

/* With an empty linker script, the sections follow each other from address 0. */
static const char flags[] =
    "-march=rv32imafc -mabi=ilp32f -O2 -D_GNU_SOURCE --specs=picolibc.specs -nostartfiles "
    "-T /dev/null -Wl,--emit-relocs,--no-relax,--strip-debug,-e,manycl_entry " C_COMPILER_FLAGS;

extern const char riscv_firmware_text[], riscv_support_text[];

bool find_tool(const char *name, const char *package, char *path, size_t size,
               char problem[PROBLEM_SIZE]) {
    snprintf(problem, PROBLEM_SIZE, "%s is not on the PATH: install the package %s", name, package);
    return find_program(settings_get()->search_path, name, path, size);
}

static struct bytes build(const char *source, struct receiver receiver,
                          char problem[PROBLEM_SIZE]) {
    char compiler[PATH_MAX];
    if (!find_tool("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf", compiler, sizeof compiler,
                   problem))
        return (struct bytes){0};
    struct bytes image = run_c_compiler(
        (struct compiler_run){compiler, flags, source, COMPILER_SECONDS, receiver}, problem);
    if (!image.data && strstr(problem, "picolibc.specs"))
        snprintf(problem, PROBLEM_SIZE,
                 "the cross compiler has no C library: install the package "
                 "picolibc-riscv64-unknown-elf");
    return image;
}

/* Code has its pages to itself, since QEMU is slow to write data beside it. */
static void *load(struct bytes image, struct host_calls calls, char problem[PROBLEM_SIZE]) {
    struct ram *ram = riscv_ram();
    size_t size = round_up(image_size(image), WINDOW_PAGE_SIZE);
    size_t calls_size = calls.count * sizeof *calls.functions;
    struct loaded_code *code = ram && size ? malloc(sizeof *code + calls_size) : NULL;
    char *start = code ? window_allocate(&ram->heap, size, WINDOW_PAGE_SIZE) : NULL;
    if (!start) {
        snprintf(problem, PROBLEM_SIZE, "its code cannot be loaded into the device's memory");
        free(code);
        return NULL;
    }
    *code = (struct loaded_code){start, size, image_place(image, start), 0, calls.count};
    for (size_t i = 0; i < calls.count; i++)
        code->functions[i] = calls.functions[i];
    return code;
}

static void unload(void *loaded) {
    struct loaded_code *code = loaded;
    window_free(&riscv_ram()->heap, code->start, code->size);
    free(code);
}

const struct toolchain riscv_toolchain = {"rv32imafc", flags, true,  riscv_support_text,
                                          build,       load,  unload};

/* The first word is a jump to the entry, wherever the linker has put that. */
bool load_firmware(char problem[PROBLEM_SIZE]) {
    static const uint32_t load_upper = 0x000002B7, jump = 0x00028067; /* lui t0; jr (t0) */
    static bool is_loaded;
    if (is_loaded)
        return true;
    struct bytes image = build(riscv_firmware_text, (struct receiver){0}, problem);
    uint64_t size = image.data ? image_size(image) : 0;
    is_loaded = size > 0 && size <= BOOT_RECORD - RAM_START - WINDOW_PAGE_SIZE;
    if (is_loaded) {
        char *start = riscv_ram()->window + RAM_START;
        uint32_t entry = image_place(image, start + WINDOW_PAGE_SIZE);
        uint32_t code[] = {load_upper | ((entry + 0x800) & ~0xFFFU), jump | entry << 20};
        memcpy(start, code, sizeof code);
    } else if (image.data) {
        snprintf(problem, PROBLEM_SIZE, "the cross compiler's firmware cannot be loaded");
    }
    free(image.data);
    return is_loaded;
}
