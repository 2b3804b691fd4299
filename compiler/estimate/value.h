/* What a trial knows of a value: its bits in the work-item that is followed, and how it differs in
 * the other work-items. An address is held as an offset into its object. */
#ifndef MANYCL_COMPILER_ESTIMATE_VALUE_H
#define MANYCL_COMPILER_ESTIMATE_VALUE_H

#include "compiler/ir/ir.h"

/* A work-item's coordinates are its local id and its group id in each dimension. */
enum axis { AXIS_LOCAL, AXIS_GROUP, AXIS_COUNT };

enum { ALL_DIMENSIONS = 7 };

struct value {
    uint64_t bits;
    bool is_known;
    /* A bit for each dimension along which it changes by no known rule. */
    uint8_t irregular;
    /* Along the others, what a step in each coordinate adds to it, modulo 2^64. */
    uint64_t slopes[3][AXIS_COUNT];
};

static inline struct value known_value(uint64_t bits) {
    return (struct value){.bits = bits, .is_known = true};
}

static inline struct value unknown_value(unsigned irregular) {
    return (struct value){.irregular = (uint8_t)irregular};
}

/* A bit for each dimension along which it changes at all. */
unsigned varying_dimensions(const struct value *value);

/* The result of a pure operation. Operands that it does not have are ignored. */
struct value value_of_operation(const struct ir_node *node, const struct value operands[3]);

/* Between bits and the number that they stand for. Integers are signed. */
double number_from_bits(enum ir_type type, uint64_t bits);
uint64_t bits_from_number(enum ir_type type, double number);

#endif
