/* Values at the edges of each type, and how results on them are compared. */
#ifndef MANYCL_TESTS_LANES_AWKWARD_H
#define MANYCL_TESTS_LANES_AWKWARD_H

#include "compiler/ir/scalar.h"
#include "tests/lanes/each_target.h"

#include <math.h>

static inline uint64_t awkward_integer(void) {
    uint64_t power = UINT64_C(1) << random_bits() % 64;
    switch (random_bits() % 5) {
    case 0: return power + random_bits() % 3 - 1;
    case 1: return 0 - power + random_bits() % 3 - 1;
    case 2: return random_bits() % 7 - 3;
    case 3: return random_bits() & (power - 1);
    default: return random_bits();
    }
}

static inline uint64_t awkward_value(enum ir_type type) {
    static const double specials[] = {0.0, -0.0,     0.5,       -0.5, 1.5,
                                      2.5, INFINITY, -INFINITY, NAN,  1e-40};
    uint64_t ones = ir_all_ones(type), ends[] = {0, 1, ones, ones / 2, ones / 2 + 1};
    if (random_bits() % 5 == 0)
        return ends[random_bits() % COUNT_OF(ends)];
    if (!ir_is_float(type) || random_bits() % 4 == 0)
        return awkward_integer() & ir_all_ones(type);
    double value = random_bits() % 3
                       ? (double)(int64_t)awkward_integer() * (random_bits() % 2 ? 1 : 2.5)
                       : specials[random_bits() % COUNT_OF(specials)];
    return type == IR_F32 ? f32_to_bits((float)value) : f64_to_bits(value);
}

static inline bool is_nan(enum ir_type type, uint64_t bits) {
    return type == IR_F32 ? isnan(f32_from_bits((uint32_t)bits))
                          : type == IR_F64 && isnan(f64_from_bits(bits));
}

static inline enum ir_type operand_type(const struct ir_form *form, unsigned operand) {
    return form->opcode == IR_SELECT && operand > 0 ? form->result : form->first_operand;
}

#endif
