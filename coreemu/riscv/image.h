/* Executables for RV32 that are linked at address 0 and keep their relocations. */
#ifndef MANYCL_COREEMU_RISCV_IMAGE_H
#define MANYCL_COREEMU_RISCV_IMAGE_H

#include "common/files.h"

/* The bytes that it takes in memory, or 0 if it is no such file. */
uint64_t image_size(struct bytes image);

/* Copies it to `place`, which is on a page boundary in a window. Returns its entry's address. */
uint32_t image_place(struct bytes image, char *place);

#endif
