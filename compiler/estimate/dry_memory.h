/* The memory that a dry run sees. Each object has a made-up address, the same on every host, and no
 * access leaves its object. What is stored in a buffer is kept aside. */
#ifndef MANYCL_COMPILER_ESTIMATE_DRY_MEMORY_H
#define MANYCL_COMPILER_ESTIMATE_DRY_MEMORY_H

#include "compiler/estimate/dry_run.h"
#include "compiler/estimate/word_map.h"
#include "compiler/ir/ir.h"

struct dry_region {
    enum { REGION_BUFFER, REGION_CONSTANT, REGION_LOCAL, REGION_PRIVATE } kind;
    uint32_t parameter; /* of a buffer */
    uint64_t start, size;
    const char *bytes; /* of a buffer or constant; NULL for zeros */
    char *own_bytes;   /* of the others, once they are used; for each lane if it is private */
};

struct dry_memory {
    struct arena *arena;
    const struct dry_launch *launch;
    unsigned lane_count;
    uint64_t *addresses;        /* by object */
    struct dry_region *regions; /* in order of their addresses */
    size_t region_count;
    struct dry_region *recent;
    struct word_map stored; /* by an address over 8, all 8 bytes */
};

void dry_memory_lay_out(struct dry_memory *memory);

/* The region that holds all these bytes, and their offset in it. NULL if there is none. */
struct dry_region *dry_locate(struct dry_memory *memory, uint64_t address, uint64_t size,
                              uint64_t *offset);

/* Of up to 8 bytes. Outside every region, a load gives 0 and a store does nothing. */
uint64_t dry_load(struct dry_memory *memory, unsigned lane, uint64_t address, unsigned size);
void dry_store(struct dry_memory *memory, unsigned lane, uint64_t address, unsigned size,
               uint64_t value);

/* What the launch's argument block has for an image. */
const struct kernel_image *dry_image(const struct dry_launch *launch, size_t parameter);

#endif
