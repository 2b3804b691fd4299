#include "coreemu/riscv/image.h"

#include "common/window.h"

#include <elf.h>
#include <string.h>

static const Elf32_Ehdr *header_of(struct bytes image) {
    return (const Elf32_Ehdr *)image.data;
}

static const Elf32_Shdr *section_of(struct bytes image, size_t index) {
    return (const Elf32_Shdr *)(image.data + header_of(image)->e_shoff) + index;
}

uint64_t image_size(struct bytes image) {
    const Elf32_Ehdr *header = header_of(image);
    if (image.size < sizeof *header || memcmp(image.data, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS32 || header->e_machine != EM_RISCV ||
        header->e_shoff + (uint64_t)header->e_shnum * sizeof(Elf32_Shdr) > image.size)
        return 0;
    uint64_t size = 0;
    for (size_t i = 0; i < header->e_shnum; i++) {
        const Elf32_Shdr *section = section_of(image, i);
        if (section->sh_flags & SHF_ALLOC)
            size = larger_of(size, (uint64_t)section->sh_addr + section->sh_size);
    }
    return size;
}

/* Moving by whole pages leaves the low 12 bits of each address alone. So only whole addresses and
 * the upper 20 bits that `lui` loads change, and both are at the top of a word. */
static void relocate(struct bytes image, const Elf32_Shdr *table, char *place) {
    const Elf32_Rela *relocations = (const Elf32_Rela *)(image.data + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *relocations; i++) {
        unsigned type = ELF32_R_TYPE(relocations[i].r_info);
        if (type != R_RISCV_32 && type != R_RISCV_HI20)
            continue;
        uint32_t word;
        memcpy(&word, place + relocations[i].r_offset, sizeof word);
        word += window_address(place);
        memcpy(place + relocations[i].r_offset, &word, sizeof word);
    }
}

uint32_t image_place(struct bytes image, char *place) {
    const Elf32_Shdr *first = section_of(image, 0), *end = first + header_of(image)->e_shnum;
    memset(place, 0, image_size(image));
    for (const Elf32_Shdr *section = first; section < end; section++)
        if (section->sh_flags & SHF_ALLOC && section->sh_type != SHT_NOBITS)
            memcpy(place + section->sh_addr, image.data + section->sh_offset, section->sh_size);
    for (const Elf32_Shdr *section = first; section < end; section++)
        if (section->sh_type == SHT_RELA && first[section->sh_info].sh_flags & SHF_ALLOC)
            relocate(image, section, place);
    return window_address(place) + header_of(image)->e_entry;
}
