/* Offsets as sums of terms, modulo 2^32. This looks only at a few nodes, and keeps no table. */
#ifndef MANYCL_COMPILER_ANALYSIS_AFFINE_H
#define MANYCL_COMPILER_ANALYSIS_AFFINE_H

#include "compiler/ir/ir.h"

enum { MOST_TERMS = 16 };

/* constant + the sum of value * factor. Older values come first, and none comes twice. */
struct affine {
    uint32_t constant;
    unsigned term_count;
    struct term {
        struct ir_node *value;
        uint32_t factor;
    } terms[MOST_TERMS];
};

/* Of an I32, or of NULL, which stands for 0. */
struct affine affine_of(struct ir_node *offset);

/* Whether `b` is always the same number of bytes after `a`, in each lane, and how many. */
bool find_distance(const struct ir_node *a, const struct ir_node *b, int32_t *bytes);

#endif
