/* The image is a stub for each symbol, and then the sections. Kernels write no static data, so it
 * all becomes read-only. */
#include "compiler/backend/object_file.h"

#include "compiler/backend/code_memory.h"
#include "compiler/backend/debugger.h"
#include "compiler/backend/relocation.h"

#include <elf.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_ALIGNMENT = 4096, LARGEST_SECTION = 1 << 30 };

#define NOT_LOADED "the optimised code could not be loaded: "

/* GCC's name for it, on processors that have no such instruction. */
static int popcountdi2(uint64_t bits) {
    return __builtin_popcountll(bits);
}

/* What compilers call for the built-ins in forms.def, and to copy and clear. */
#define FUNCTION(name)                                                                             \
    { #name, (lane_function *)(name) }
#define REAL_FUNCTIONS(name) FUNCTION(name), FUNCTION(name##f)
static const struct {
    const char *name;
    lane_function *address;
} support_functions[] = {
    FUNCTION(memcpy),      FUNCTION(memmove),    FUNCTION(memset),
    FUNCTION(memcmp),      REAL_FUNCTIONS(fabs), REAL_FUNCTIONS(sqrt),
    REAL_FUNCTIONS(floor), REAL_FUNCTIONS(ceil), REAL_FUNCTIONS(trunc),
    REAL_FUNCTIONS(rint),  REAL_FUNCTIONS(fma),  {"__popcountdi2", (lane_function *)popcountdi2},
};

struct loader {
    struct bytes file;
    Elf64_Shdr *sections;
    size_t section_count;
    const Elf64_Sym *symbols;
    size_t symbol_count;
    struct bytes names;
    char *image;
    size_t image_size;
    char *problem;
};

static bool is_in_file(const struct loader *loader, uint64_t offset, uint64_t size) {
    return offset <= loader->file.size && size <= loader->file.size - offset;
}

static char *contents_of(const struct loader *loader, const Elf64_Shdr *section) {
    return loader->file.data + section->sh_offset;
}

static bool is_loaded(const struct loader *loader, size_t section) {
    return section < loader->section_count && loader->sections[section].sh_flags & SHF_ALLOC;
}

static bool is_sound(const struct loader *loader, const Elf64_Shdr *section) {
    bool is_table = section->sh_type == SHT_SYMTAB || section->sh_type == SHT_RELA;
    return section->sh_size <= LARGEST_SECTION && section->sh_addralign <= LARGEST_ALIGNMENT &&
           section->sh_link < loader->section_count && section->sh_type != SHT_REL &&
           (!is_table || section->sh_offset % sizeof(uint64_t) == 0) &&
           (section->sh_type == SHT_NOBITS ||
            is_in_file(loader, section->sh_offset, section->sh_size));
}

static bool find_sections(struct loader *loader) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)loader->file.data;
    if (loader->file.size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_REL ||
        header->e_machine != host_machine || header->e_shoff % sizeof(uint64_t) != 0 ||
        !is_in_file(loader, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return false;
    loader->sections = (Elf64_Shdr *)(loader->file.data + header->e_shoff);
    loader->section_count = header->e_shnum;
    for (size_t i = 0; i < loader->section_count; i++)
        if (!is_sound(loader, &loader->sections[i]))
            return false;
    return true;
}

static bool find_symbols(struct loader *loader) {
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *table = &loader->sections[i], *names = &loader->sections[table->sh_link];
        if (table->sh_type != SHT_SYMTAB || names->sh_type != SHT_STRTAB || names->sh_size == 0)
            continue;
        loader->symbols = (const Elf64_Sym *)contents_of(loader, table);
        loader->symbol_count = table->sh_size / sizeof(Elf64_Sym);
        loader->names = (struct bytes){contents_of(loader, names), names->sh_size};
        return loader->names.data[loader->names.size - 1] == '\0';
    }
    return false;
}

static const char *name_of(const struct loader *loader, const Elf64_Sym *symbol) {
    return symbol->st_name < loader->names.size ? loader->names.data + symbol->st_name : "";
}

static char *place_of(const struct loader *loader, size_t section, uint64_t offset) {
    return loader->image + (loader->sections[section].sh_addr - (uintptr_t)loader->image) + offset;
}

static bool place_sections(struct loader *loader) {
    loader->image_size = loader->symbol_count * sizeof(struct stub);
    for (size_t i = 0; i < loader->section_count; i++) {
        Elf64_Shdr *section = &loader->sections[i];
        if (!is_loaded(loader, i))
            continue;
        section->sh_addr = round_up(loader->image_size, larger_of(section->sh_addralign, 1));
        loader->image_size = section->sh_addr + section->sh_size;
    }
    /* A relocation at a section's last byte stays inside. */
    loader->image_size += sizeof(uint64_t);
    loader->image = code_memory_allocate(loader->image_size);
    for (size_t i = 0; loader->image && i < loader->section_count; i++) {
        Elf64_Shdr *section = &loader->sections[i];
        if (!is_loaded(loader, i))
            continue;
        section->sh_addr += (uintptr_t)loader->image;
        if (section->sh_type != SHT_NOBITS)
            memcpy(place_of(loader, i, 0), contents_of(loader, section), section->sh_size);
    }
    return loader->image != NULL;
}

/* 0 if the symbol is defined neither in the object nor by us. */
static uint64_t address_of(const struct loader *loader, const Elf64_Sym *symbol) {
    if (is_loaded(loader, symbol->st_shndx))
        return (uintptr_t)place_of(loader, symbol->st_shndx, symbol->st_value);
    for (size_t i = 0; i < COUNT_OF(support_functions); i++)
        if (strcmp(support_functions[i].name, name_of(loader, symbol)) == 0)
            return (uintptr_t)support_functions[i].address;
    return 0;
}

static bool relocate(const struct loader *loader, size_t section, const Elf64_Rela *relocation) {
    size_t index = ELF64_R_SYM(relocation->r_info);
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    if (index >= loader->symbol_count || relocation->r_offset >= loader->sections[section].sh_size)
        return false;
    struct stub *stub = (struct stub *)loader->image + index;
    *stub = make_stub(address_of(loader, &loader->symbols[index]));
    if (stub->address && apply_relocation(type, place_of(loader, section, relocation->r_offset),
                                          stub, relocation->r_addend))
        return true;
    snprintf(loader->problem, PROBLEM_SIZE, NOT_LOADED "it needs '%.80s' (relocation %" PRIu32 ")",
             name_of(loader, &loader->symbols[index]), type);
    return false;
}

static bool relocate_sections(const struct loader *loader) {
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *table = &loader->sections[i];
        if (table->sh_type != SHT_RELA || !is_loaded(loader, table->sh_info))
            continue;
        const Elf64_Rela *relocations = (const Elf64_Rela *)contents_of(loader, table);
        for (size_t j = 0; j < table->sh_size / sizeof *relocations; j++)
            if (!relocate(loader, table->sh_info, &relocations[j]))
                return false;
    }
    return true;
}

/* NULL unless the object defines the name, with at least `size` bytes there. */
static void *find_definition(const struct loader *loader, const char *name, size_t size) {
    for (size_t i = 0; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        if (!is_loaded(loader, symbol->st_shndx) || strcmp(name_of(loader, symbol), name) != 0)
            continue;
        uint64_t room = loader->sections[symbol->st_shndx].sh_size;
        if (symbol->st_value <= room && size <= room - symbol->st_value)
            return place_of(loader, symbol->st_shndx, symbol->st_value);
    }
    return NULL;
}

static kernel_entry *link_image(const struct loader *loader,
                                const struct generated_code *generated) {
    void *entry = find_definition(loader, ENTRY_NAME, 1);
    lane_function **imports =
        find_definition(loader, IMPORTS_NAME, generated->import_count * sizeof *imports);
    if (!entry || !imports || !relocate_sections(loader))
        return NULL;
    for (size_t i = 0; i < generated->import_count; i++)
        imports[i] = generated->imports[i].address;
    if (code_memory_seal(loader->image, loader->image_size))
        return (kernel_entry *)entry;
    snprintf(loader->problem, PROBLEM_SIZE, NOT_LOADED "no memory could be made executable");
    return NULL;
}

static void release(struct machine_code *machine_code) {
    debugger_remove(machine_code->owner);
    code_memory_free(machine_code->memory, machine_code->size);
}

bool load_object_file(struct bytes object, const struct generated_code *generated,
                      struct machine_code *result, char problem[PROBLEM_SIZE]) {
    struct loader loader = {.file = object, .problem = problem};
    snprintf(problem, PROBLEM_SIZE, NOT_LOADED "it is not a kernel's object file for this host");
    if (!find_sections(&loader) || !find_symbols(&loader))
        return false;
    if (!place_sections(&loader)) {
        snprintf(problem, PROBLEM_SIZE, NOT_LOADED "out of memory");
        return false;
    }
    kernel_entry *entry = link_image(&loader, generated);
    if (!entry) {
        code_memory_free(loader.image, loader.image_size);
        return false;
    }
    *result = (struct machine_code){{entry, generated->scratch_size, NULL},
                                    release,
                                    loader.image,
                                    loader.image_size,
                                    generated->is_debugged ? debugger_add(object) : NULL};
    return true;
}
