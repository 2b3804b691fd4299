#include "compiler/jit/prepared.h"

#include "common/hash.h"
#include "compiler/frontend/lower/lower.h"
#include "compiler/jit/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Nodes to spend on paths without masks, which gain little between calls to routines. */
enum { COPY_BUDGET = 1500, ROUTINE_COPY_BUDGET = 200 };

/* The last bit stands for many parameters, so `restrict` cannot vouch for it. */
static argument_set distinct_buffers(const struct launch_request *request) {
    const struct kernel_signature *signature =
        program_kernel(request->program, request->kernel_index);
    argument_set distinct = request->distinct_buffers;
    for (size_t i = 0; i < smaller_of(signature->parameter_count, 63); i++)
        distinct |= signature->parameters[i].is_restrict ? argument_bit(i) : 0;
    return distinct;
}

static bool suits_images(const struct prepared_kernel *prepared, const char *arguments) {
    const struct kernel_signature *signature = prepared->ir->signature;
    const uint32_t *keys = prepared->context.image_keys;
    for (size_t i = 0; keys && i < signature->parameter_count; i++)
        if (!arguments || keys[i] != image_key(&signature->parameters[i], arguments))
            return false;
    return true;
}

bool prepared_serves(const struct prepared_kernel *prepared, const struct launch_request *request,
                     unsigned shape) {
    unsigned compared = IF_COMPACT | IF_TRANSPOSABLE | IF_NON_UNIFORM * KERNEL_ALL_DIMENSIONS |
                        (INSTRUMENTATION_COMBINATIONS - 1);
    return prepared->options == request->options &&
           (prepared->context.conditions & compared) == (request->instrumentation | shape) &&
           (prepared->context.distinct_buffers & ~distinct_buffers(request)) == 0 &&
           suits_images(prepared, request->arguments);
}

/* What the passes fold must come out as it would at run time. */
static void adopt_float_mode(const struct target *target, const struct ir_kernel *kernel) {
    ((void (*)(unsigned))target->helpers[HELPER_flush_denormals])(kernel->flushes_denormals);
}

static void release_variants(struct derived *derived) {
    struct kernel_variant *next = ((struct prepared_kernel *)derived)->variants;
    for (struct kernel_variant *variant; (variant = next); destroy_variant(variant))
        next = variant->next;
}

struct preparation {
    struct prepared_kernel *prepared;
    const char *arguments; /* NULL unless the kernel may be specialised on its images */
};

static void note_images(struct pass_context *context, const struct kernel_signature *signature,
                        const char *arguments) {
    uint32_t *keys = arena_array(context->lasting, signature->parameter_count, sizeof *keys);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        keys[i] = image_key(&signature->parameters[i], arguments);
        context->conditions |= signature->parameters[i].access != ACCESS_NONE ? IF_IMAGES : 0;
    }
    context->image_keys = context->conditions & IF_IMAGES ? keys : NULL;
}

static uint64_t name_kernel(const struct ir_kernel *kernel, const struct pass_context *context) {
    uint64_t hash = hash_bytes(ir_hash(kernel), MANYCL_VERSION, sizeof MANYCL_VERSION);
    hash = hash_word(hash, context->conditions & ~(unsigned)IF_CHANGED);
    return hash_bytes(hash, context->target->name, strlen(context->target->name));
}

static void lower_and_prepare(struct arena *arena, void *state) {
    const struct preparation *preparation = state;
    struct prepared_kernel *prepared = preparation->prepared;
    const struct linkage *linkage = &prepared->program->linkage;
    size_t index = prepared->kernel_index;
    struct ir_kernel *kernel =
        linkage->signatures[index].is_debugged
            ? lower_for_debugger(arena, &prepared->derived.arena, linkage, index)
            : lower_kernel(arena, linkage, index);
    adopt_float_mode(prepared->options->target, kernel);
    if (preparation->arguments)
        note_images(&prepared->context, kernel->signature, preparation->arguments);
    prepare_kernel(kernel, &prepared->context);
    prepared->summary = summarise_kernel(kernel);
    prepared->name = name_kernel(kernel, &prepared->context);
    prepared->ir = ir_clone(kernel, &prepared->derived.arena, kernel->scratch);
}

enum job_status prepare(const struct launch_request *request, unsigned shape, bool is_plain,
                        struct prepared_kernel **result, char problem[PROBLEM_SIZE]) {
    const struct jit_options *options = request->options;
    struct prepared_kernel *prepared = *result = malloc(sizeof *prepared);
    if (!prepared)
        return JOB_OUT_OF_MEMORY;
    is_plain |= program_kernel(request->program, request->kernel_index)->is_debugged;
    bool is_cancellable = options->is_cancellable || request->instrumentation & INSTRUMENT_CHECKS;
    bool is_in_window = options->device_memory && !options->target->toolchain;
    *prepared = (struct prepared_kernel){
        {.kind = DERIVED_PREPARED, .release = release_variants},
        request->program,
        request->kernel_index,
        options,
        .context = {
            .target = options->target,
            .conditions = request->instrumentation | (is_plain ? 0 : IF_OPTIMISED) | shape |
                          (is_cancellable ? IF_CANCELLABLE : 0) |
                          (is_in_window ? IF_IN_WINDOW : 0) |
                          (request->program->set_plan ? IF_SWEPT : 0),
            .distinct_buffers = distinct_buffers(request),
            .set_plan = request->program->set_plan,
            .window = is_in_window ? (uintptr_t)options->device_memory->window : 0,
            .dumps = options->dumps_ir,
            .validates = options->validates,
            .lasting = &prepared->derived.arena,
        }};
    struct preparation preparation = {prepared,
                                      shape & IF_COMPACT && !is_plain ? request->arguments : NULL};
    enum job_status status =
        run_job(lower_and_prepare, &preparation, &prepared->derived.arena, problem);
    if (status != JOB_DONE) {
        destroy_derived(&prepared->derived);
        *result = NULL;
    }
    return status;
}

struct ir_kernel *specialise(struct arena *arena, const struct prepared_kernel *prepared,
                             const struct geometry *geometry, enum dialect dialect,
                             struct scratch_layout *layout) {
    struct ir_kernel *kernel = ir_clone(prepared->ir, arena, arena_scratch(arena));
    struct pass_context context = prepared->context;
    context.geometry = geometry;
    context.is_for_generator = uses_generator(context.target, dialect);
    context.copy_budget =
        uses_routines(context.target, dialect) ? ROUTINE_COPY_BUDGET : COPY_BUDGET;
    adopt_float_mode(context.target, kernel);
    specialise_kernel(kernel, &context);
    *layout = context.layout;
    return kernel;
}

struct generated_code generate_code(struct arena *arena, const struct prepared_kernel *prepared,
                                    const struct geometry *geometry, enum dialect dialect) {
    struct scratch_layout layout;
    struct ir_kernel *kernel = specialise(arena, prepared, geometry, dialect, &layout);
    struct generated_code generated =
        emit_kernel(kernel, dialect, prepared->options->target, geometry->lanes, &layout);
    if (prepared->options->dumps_c)
        fputs(generated.text, stderr);
    return generated;
}
