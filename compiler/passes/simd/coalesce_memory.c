/* Chooses the cheapest way to reach memory from all lanes.
 *
 * The offset is taken apart into a constant, a uniform part, a step for each lane and a varying
 * part. Without a varying part the access is uniform, contiguous or strided. With one it is a
 * gather or scatter, whose uniform part is added by the access itself, so that the varying part can
 * often be hoisted out of a loop. */
#include "compiler/analysis/affine.h"
#include "compiler/passes/simd/coalescer.h"

/* Within these, adding in 64 bits gives what wrapping at 32 would: see COMPACT_LIMIT. */
enum { LARGEST_DISPLACEMENT = 1 << 20, LARGEST_STRIDE = 1 << 15 };

/* The largest power of two that divides the factor of every term of one kind, and `also`. */
static uint32_t common_factor(const struct coalescer *coalescer, const struct affine *offset,
                              bool of_varying, uint32_t also) {
    uint32_t bits = also | 1U << 30;
    for (unsigned i = 0; i < offset->term_count; i++)
        if (shape_of(&coalescer->shapes, offset->terms[i].value).is_varying == of_varying)
            bits |= offset->terms[i].factor;
    return bits & (0 - bits);
}

static struct ir_node *add_multiple(struct ir_builder *builder, struct ir_node *sum,
                                    struct ir_node *value, int32_t factor) {
    if (factor == -1)
        return ir_binary(builder, IR_SUBTRACT, sum, value);
    return ir_binary(builder, IR_ADD, sum,
                     ir_immediate(builder, IR_MULTIPLY, value, (uint64_t)factor));
}

/* Adds the terms of one kind to `sum`, each divided by `unit`. The older come first, so that sums
 * of values from outer loops can be hoisted. */
static struct ir_node *add_terms(struct coalescer *coalescer, const struct affine *offset,
                                 bool of_varying, uint32_t unit, struct ir_node *sum) {
    for (unsigned i = 0; i < offset->term_count; i++) {
        const struct term *term = &offset->terms[i];
        if (shape_of(&coalescer->shapes, term->value).is_varying == of_varying)
            sum = add_multiple(&coalescer->builder, sum, new_value(coalescer, term->value),
                               (int32_t)term->factor / (int32_t)unit);
    }
    return sum;
}

static bool within(int64_t value, int64_t limit) {
    return value >= -limit && value <= limit;
}

/* Gives the access a pointer for each lane, which serves for any address. */
static void address_each_lane(struct coalescer *coalescer, struct ir_node *access) {
    struct ir_node *pointer = all_lanes(coalescer, access->operands[IR_BASE]);
    struct ir_node *offset = all_lanes(coalescer, access->operands[IR_VARYING_OFFSET]);
    access->operands[IR_BASE] = offset ? ir_offset(&coalescer->builder, pointer, offset) : pointer;
    access->operands[IR_VARYING_OFFSET] = NULL;
}

static void address_from_base(struct coalescer *coalescer, struct ir_node *access,
                              int64_t base_stride) {
    struct ir_builder *builder = &coalescer->builder;
    struct ir_node **operands = access->operands, *zero = ir_constant(builder, IR_I32, 0);
    struct affine offset = affine_of(operands[IR_VARYING_OFFSET]);
    uint32_t lane_step = (uint32_t)base_stride;
    for (const struct term *term = offset.terms; term < offset.terms + offset.term_count; term++)
        lane_step += (uint32_t)shape_of(&coalescer->shapes, term->value).stride * term->factor;
    operands[IR_BASE] = new_value(coalescer, operands[IR_BASE]);
    operands[IR_VARYING_OFFSET] = NULL;

    uint32_t unit = common_factor(coalescer, &offset, false, 0);
    struct ir_node *uniform =
        ir_immediate(builder, IR_MULTIPLY, add_terms(coalescer, &offset, false, unit, zero), unit);
    unit = common_factor(coalescer, &offset, true, lane_step);
    struct ir_node *varying = add_terms(coalescer, &offset, true, unit, zero);
    int32_t step = (int32_t)lane_step, constant = (int32_t)offset.constant;
    if (varying != zero || !within(step, LARGEST_STRIDE)) {
        if (step != 0)
            varying = add_multiple(builder, varying, coalescer->lane, step / (int32_t)unit);
        operands[IR_UNIFORM_OFFSET] = ir_immediate(builder, IR_ADD, uniform, offset.constant);
        operands[IR_VARYING_OFFSET] = varying;
        access->access.stride = (int32_t)unit;
        return;
    }
    /* Kept apart, the constant lets neighbouring accesses share one pointer. */
    int32_t displacement = within(constant, LARGEST_DISPLACEMENT) ? constant : 0;
    uniform = ir_immediate(builder, IR_ADD, uniform, (uint64_t)(constant - displacement));
    operands[IR_BASE] = ir_immediate(
        builder, IR_OFFSET, ir_offset(builder, operands[IR_BASE], uniform), (uint64_t)displacement);
    access->access.stride = step;
}

struct ir_node *coalesce_access(struct coalescer *coalescer, const struct ir_node *old) {
    struct ir_node access = *old;
    struct shape base = shape_of(&coalescer->shapes, old->operands[IR_BASE]);
    bool per_lane = shape_of(&coalescer->shapes, old).is_varying;
    bool is_plain = old->opcode == IR_LOAD || old->opcode == IR_STORE;
    if (per_lane && (!is_plain || base.is_varying || !within(base.stride, LARGEST_STRIDE)))
        address_each_lane(coalescer, &access);
    else
        address_from_base(coalescer, &access, base.stride);
    access.operands[IR_VALUE] = all_lanes(coalescer, old->operands[IR_VALUE]);
    access.operands[IR_EXPECTED] = all_lanes(coalescer, old->operands[IR_EXPECTED]);
    if (per_lane)
        access.operands[IR_MASK] = coalescer->mask;
    access.access.per_lane = per_lane;
    return ir_build(&coalescer->builder, &access);
}
