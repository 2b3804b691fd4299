/* One function of hand-made IR, as coalescing would leave it, run through the generator. */
#ifndef MANYCL_TESTS_X86_FUNCTION_H
#define MANYCL_TESTS_X86_FUNCTION_H

#include "compiler/backend/code_memory.h"
#include "compiler/backend/x86/generate.h"
#include "compiler/ir/builder.h"
#include "compiler/passes/passes.h"
#include "tests/lanes/each_target.h"

enum { MOST_LANES = 64, SKIPPED = 77 };

struct function {
    struct arena arena;
    struct ir_kernel kernel;
    struct ir_builder builder;
    unsigned lanes;
    void *code;
    size_t size;
};

/* Values in memory, packed as the lanes of their type are. */
union lanes {
    uint32_t narrow[MOST_LANES];
    uint64_t wide[MOST_LANES];
};

static inline uint64_t get_lane(const union lanes *lanes, enum ir_type type, unsigned lane) {
    return ir_type_size(type) == 8 ? lanes->wide[lane] : lanes->narrow[lane];
}

static inline void set_lane(union lanes *lanes, enum ir_type type, unsigned lane, uint64_t bits) {
    if (ir_type_size(type) == 8)
        lanes->wide[lane] = bits;
    else
        lanes->narrow[lane] = (uint32_t)bits;
}

static inline void begin_function(struct function *function, unsigned lanes) {
    *function = (struct function){.kernel.arena = &function->arena, .lanes = lanes};
    function->kernel.scratch = arena_scratch(&function->arena);
    function->kernel.function_count = 1;
    function->builder = (struct ir_builder){&function->kernel, .list = &function->kernel.body};
    function->builder.list = &ir_function(&function->builder, IR_FUNCTION, 0)->body;
}

static inline struct ir_access whole_lanes(enum ir_type type, bool per_lane) {
    return (struct ir_access){SPACE_GLOBAL, (uint8_t)ir_type_size(type), .per_lane = per_lane,
                              .stride = per_lane ? (int32_t)ir_type_size(type) : 0};
}

static inline struct ir_node *address_of(struct function *function, const void *memory) {
    return ir_constant(&function->builder, IR_POINTER, (uintptr_t)memory);
}

/* All the lanes, or else the first as a uniform value. In memory a BOOL is 0 or 1. */
static inline struct ir_node *load_lanes(struct function *function, enum ir_type type,
                                         const union lanes *lanes, bool is_wide) {
    struct ir_node *value =
        ir_load(&function->builder, type == IR_BOOL ? IR_I32 : type,
                whole_lanes(type, is_wide && function->lanes > 1), address_of(function, lanes));
    return type == IR_BOOL ? ir_immediate(&function->builder, IR_EQUAL, value, 1) : value;
}

static inline void store_lanes(struct function *function, struct ir_node *value, union lanes *lanes,
                               bool is_wide) {
    struct ir_builder *builder = &function->builder;
    if (value->type == IR_BOOL)
        value = ir_ternary(builder, IR_SELECT, value, ir_constant(builder, IR_I32, 1),
                           ir_constant(builder, IR_I32, 0));
    ir_store(builder, whole_lanes(value->type, is_wide && function->lanes > 1),
             address_of(function, lanes), value);
}

static inline void generate(struct function *function) {
    struct generation generation = {&function->kernel, target_find(ISA_AVX2),
                                    .lanes = function->lanes};
    if (!generation.target)
        exit(SKIPPED);
    mark_wide_values(&function->kernel, &(struct pass_context){.geometry = &(struct geometry){
                                                                   .lanes = function->lanes}});
    struct text bytes = generate_x86(&generation, &(uint64_t){0});
    function->code = code_memory_allocate(function->size = bytes.length);
    CHECK(function->code != NULL);
    memcpy(function->code, bytes.data, bytes.length);
    CHECK(code_memory_seal(function->code, function->size));
}

/* Clang's check of indirect calls would read before the code's first page. */
__attribute__((no_sanitize("undefined"))) static inline void run(const struct function *function) {
    ((void (*)(void *, struct pe_context *))function->code)(NULL, &(struct pe_context){0});
}

static inline void end_function(struct function *function) {
    code_memory_free(function->code, function->size);
    arena_release(&function->arena);
}

#endif
