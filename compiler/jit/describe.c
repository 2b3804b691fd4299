#include "compiler/jit/describe.h"

#include "common/pixel.h"
#include "compiler/backend/machine_code.h"
#include "compiler/ir/rewrite.h"
#include "compiler/jit/geometry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ASSUMED_GROUPS = 256, ASSUMED_PES = 64 };

struct describer {
    enum description what;
    const size_t *local_size;
    struct launch_request request;
    struct prepared_kernel *prepared;
    char *result;
};

struct finding {
    struct source_position position;
    const char *text;
};

struct report {
    struct arena *arena;
    struct finding *findings;
    size_t count;
};

static const char *explain_access(struct arena *arena, const struct ir_node *node) {
    const struct ir_access *access = &node->access;
    if (!access->per_lane)
        return "uniform: all lanes have one address, so it is done once";
    if (node->opcode == IR_ATOMIC)
        return "lane by lane, as atomics always are";
    if (node->operands[IR_BASE]->is_wide)
        return "lane by lane: the pointer itself differs between work-items";
    if (access->field_count)
        return arena_format(arena,
                            "as records: %u neighbouring fields move together and are transposed",
                            access->field_count);
    if (node->operands[IR_VARYING_OFFSET])
        return access->walk ? "gathered: each work-item walks its own stretch of memory"
               : access->has_pack_step
                   ? "by rows: the lanes span several rows of the work-group"
                   : "gathered: the index is not the id times a constant plus something uniform";
    if (access->stride == access->size)
        return "contiguous: neighbouring work-items have neighbouring elements";
    if (access->stride == 0)
        return "lane by lane: all work-items store to one address";
    return arena_format(arena, "strided: neighbouring work-items are %d bytes apart",
                        access->stride);
}

static void note_access(struct ir_node *node, void *state) {
    struct report *report = state;
    uint64_t offset;
    const struct ir_object *object =
        ir_has(node, IR_ACCESSES) ? constant_place(node->operands[IR_BASE], &offset) : NULL;
    if (!ir_has(node, IR_ACCESSES) ||
        (object && (object->kind == IR_ARGUMENT_BLOCK || object->kind == IR_PE_CONTEXT)))
        return;
    struct finding finding = {node->position, arena_format(report->arena, "%s %s, %s",
                                                           address_space_name(node->access.space),
                                                           ir_opcodes[node->opcode].name,
                                                           explain_access(report->arena, node))};
    ARENA_PUSH(report->arena, report->findings, report->count, finding);
}

static int compare_findings(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    int order = strcmp(a->position.file, b->position.file);
    if (order == 0 && a->position.line != b->position.line)
        order = a->position.line < b->position.line ? -1 : 1;
    if (order == 0 && a->position.column != b->position.column)
        order = a->position.column < b->position.column ? -1 : 1;
    return order ? order : strcmp(a->text, b->text);
}

/* Unrolling and paths without masks copy an access, so equal findings are given once. */
static void report_accesses(const struct ir_kernel *kernel, struct text *text) {
    struct report report = {.arena = kernel->arena};
    ir_walk(&kernel->body, note_access, &report);
    if (report.count > 0)
        qsort(report.findings, report.count, sizeof *report.findings, compare_findings);
    for (size_t i = 0; i < report.count; i++) {
        const struct finding *finding = &report.findings[i];
        if (i == 0 || compare_findings(finding - 1, finding) != 0)
            text_format(text, "  %s:%u:%u: %s\n", finding->position.file, finding->position.line,
                        finding->position.column, finding->text);
    }
}

static void assume_launch(const struct kernel_summary *summary, const size_t *local_size,
                          struct kernel_launch *launch) {
    static const size_t usual_sizes[3][3] = {{256, 1, 1}, {32, 8, 1}, {32, 4, 2}};
    if (!local_size[0])
        local_size = usual_sizes[summary->highest_dimension];
    for (unsigned d = 0; d < 3; d++) {
        bool is_used = d <= summary->highest_dimension || local_size[d] > 1;
        launch->dimensions = is_used ? d + 1 : launch->dimensions;
        launch->local_size[d] = local_size[d];
        launch->global_size[d] = is_used ? ASSUMED_GROUPS * local_size[d] : 1;
    }
}

/* The report is about the code that a hot kernel ends up with, if that has lanes. */
static void write_report(struct text *text, const struct prepared_kernel *prepared,
                         const struct lane_mapping *mapping, const uint64_t local[3]) {
    text_format(text, "kernel %s, in work-groups of %u x %u x %u\n", prepared->ir->signature->name,
                (unsigned)local[0], (unsigned)local[1], (unsigned)local[2]);
    const struct target *target = prepared->options->target;
    for (enum dialect dialect = first_dialect(target); dialect <= DIALECT_CC; dialect++)
        text_format(text, "  with %s it is %s\n", compiler_name(target, dialect),
                    explain_width(text->arena, &mapping->geometries[dialect],
                                  mapping->declined[dialect], &prepared->summary));
    enum dialect dialect = mapping->declined[DIALECT_CC] ? DIALECT_TCC : DIALECT_CC;
    struct scratch_layout layout;
    if (!mapping->declined[dialect])
        report_accesses(
            specialise(text->arena, prepared, &mapping->geometries[dialect], dialect, &layout),
            text);
}

static void try_tier(struct text *text, const struct prepared_kernel *prepared,
                     const struct lane_mapping *mapping, enum dialect dialect) {
    const struct jit_options *options = prepared->options;
    struct generated_code generated =
        generate_code(text->arena, prepared, &mapping->geometries[dialect], dialect);
    struct machine_code code;
    struct bytes object = {0};
    char problem[PROBLEM_SIZE];
    if (dialect == DIALECT_CC)
        object = compile_with_system(&generated, options->target, options->search_path,
                                     (struct receiver){0}, problem);
    bool is_loaded = dialect == DIALECT_TCC
                         ? compile_with_tcc(&generated, &code, problem)
                         : load_compiled(object, &generated, options->target, &code, problem);
    free(object.data);
    if (is_loaded)
        code.release(&code);
    text_add(text, is_loaded ? "" : problem);
}

static void describe(struct arena *arena, void *state) {
    struct describer *describer = state;
    const struct prepared_kernel *prepared = describer->prepared;
    struct kernel_launch launch = {0};
    assume_launch(&prepared->summary, describer->local_size, &launch);
    struct lane_mapping mapping = choose_mapping(prepared, &describer->request, &launch);
    enum dialect dialect = first_dialect(prepared->options->target);
    const struct geometry *first = &mapping.geometries[dialect];
    struct text text = {.arena = arena};
    struct scratch_layout layout;
    switch (describer->what) {
    case DESCRIBE_IR: ir_print(specialise(arena, prepared, first, dialect, &layout), &text); break;
    case DESCRIBE_C: text_add(&text, generate_code(arena, prepared, first, dialect).text); break;
    case DESCRIBE_REPORT: write_report(&text, prepared, &mapping, launch.local_size); break;
    case DESCRIBE_TCC_FAILURE: try_tier(&text, prepared, &mapping, DIALECT_TCC); break;
    case DESCRIBE_CC_FAILURE: try_tier(&text, prepared, &mapping, DIALECT_CC); break;
    }
    describer->result = strdup(text.data);
}

/* An argument block with the most usual images and samplers, for the caller to free. */
static char *assume_arguments(const struct kernel_signature *signature) {
    const struct kernel_image image = {.channel_order = pixel_usual_format.order,
                                       .channel_type = pixel_usual_format.type};
    const uint32_t sampler = KERNEL_SAMPLER_ADDRESS_CLAMP_TO_EDGE | KERNEL_SAMPLER_FILTER_NEAREST;
    char *block = calloc(signature->argument_block_size + 1, 1);
    for (size_t i = 0; block && i < signature->parameter_count; i++) {
        const struct kernel_parameter *parameter = &signature->parameters[i];
        if (parameter->kind == PARAMETER_SAMPLER)
            memcpy(block + parameter->offset, &sampler, sizeof sampler);
        if (parameter->access != ACCESS_NONE)
            memcpy(block + parameter->descriptor_offset, &image, sizeof image);
    }
    return block;
}

char *describe_kernel(struct program *executable, size_t kernel_index,
                      const struct jit_options *options, const size_t *local_size,
                      enum description what) {
    struct describer describer = {
        what,
        local_size ? local_size : program_kernel(executable, kernel_index)->required_group_size,
        .request = {executable, kernel_index, options, UINT64_MAX, .pe_count = ASSUMED_PES,
                    .largest_group = KERNEL_MAX_GROUP_SIZE}};
    char problem[PROBLEM_SIZE],
        *arguments = assume_arguments(program_kernel(executable, kernel_index));
    if (!arguments)
        return NULL;
    describer.request.arguments = arguments;
    enum job_status status = JOB_REFUSED;
    for (int is_plain = 0; is_plain < 2 && status == JOB_REFUSED; is_plain++) {
        status = prepare(&describer.request, IF_COMPACT, is_plain, &describer.prepared, problem);
        if (status != JOB_DONE)
            continue;
        status = run_job(describe, &describer, NULL, problem);
        destroy_derived(&describer.prepared->derived);
    }
    free(arguments);
    if (status == JOB_REFUSED &&
        asprintf(&describer.result, "kernel %s cannot be launched: %s\n",
                 program_kernel(executable, kernel_index)->name, problem) < 0)
        return NULL;
    return describer.result;
}
