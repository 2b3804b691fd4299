#include "compiler/describe.h"

#include "compiler/backend/disk_cache.h"
#include "compiler/generation.h"
#include "compiler/geometry.h"
#include "compiler/passes/rewrite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ASSUMED_GROUPS = 256, ASSUMED_PES = 64 };

struct describer {
    enum description what;
    const size_t *local_size;
    struct lane_mapping mapping;
    struct kernel_launch launch;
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

static bool write_description(struct generation *generation, const struct ir_kernel *kernel,
                              const struct generated_code *generated) {
    struct describer *describer = generation->state;
    struct text text = {.arena = kernel->arena};
    const uint64_t *local = describer->launch.local_size;
    if (describer->what == DESCRIBE_C) {
        text_add(&text, generated->text);
    } else if (describer->what == DESCRIBE_IR) {
        ir_print(kernel, &text);
    } else {
        text_format(&text, "kernel %s, in work-groups of %u x %u x %u\n", kernel->name,
                    (unsigned)local[0], (unsigned)local[1], (unsigned)local[2]);
        for (enum dialect dialect = DIALECT_TCC; dialect <= DIALECT_CC; dialect++)
            text_format(
                &text, "  with %s it is %s\n", dialect_name(dialect),
                explain_width(kernel->arena, &describer->mapping, dialect, &generation->summary));
        if (!describer->mapping.declined[generation->dialect])
            report_accesses(kernel, &text);
    }
    describer->result = strdup(text.data);
    return true;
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

static const struct geometry *plan_description(struct generation *generation) {
    struct describer *describer = generation->state;
    assume_launch(&generation->summary, describer->local_size, &describer->launch);
    struct launch_request request = {.pe_count = ASSUMED_PES,
                                     .largest_group = KERNEL_MAX_GROUP_SIZE};
    describer->mapping =
        choose_mapping(&generation->summary, chosen_lane_library(), &request, &describer->launch);
    /* The report is about the code that a hot kernel ends up with, if that has lanes. */
    if (describer->what == DESCRIBE_REPORT && !describer->mapping.declined[DIALECT_CC])
        generation->dialect = DIALECT_CC;
    return &describer->mapping.geometries[generation->dialect];
}

char *describe_kernel(struct program *executable, size_t kernel_index, const size_t *local_size,
                      enum description what) {
    const size_t *required = program_kernel(executable, kernel_index)->required_group_size;
    struct describer describer = {.what = what, .local_size = local_size ? local_size : required};
    struct generation generation = {.program = executable,
                                    .kernel_index = kernel_index,
                                    .is_compact = true,
                                    .dialect = DIALECT_TCC,
                                    .plan = plan_description,
                                    .finish = write_description,
                                    .state = &describer};
    if (generation_run(&generation) == LAUNCH_OVER_LIMIT &&
        asprintf(&describer.result, "kernel %s cannot be launched: %s\n",
                 program_kernel(executable, kernel_index)->name, generation.problem) < 0)
        return NULL;
    return describer.result;
}

static bool compile_and_discard(struct generation *generation, const struct ir_kernel *kernel,
                                const struct generated_code *generated) {
    (void)kernel;
    struct machine_code code;
    bool is_compiled = generation->dialect == DIALECT_TCC
                           ? compile_with_tcc(generated, &code, generation->problem)
                           : compile_with_system(generated, chosen_lane_library(), CACHE_UNUSED,
                                                 &code, generation->problem);
    if (is_compiled)
        code.release(&code);
    return is_compiled;
}

bool describe_tier(struct program *executable, bool optimises, char *problem, size_t size) {
    struct describer describer = {.what = DESCRIBE_C, .local_size = (const size_t[3]){0}};
    struct generation generation = {.program = executable,
                                    .is_compact = true,
                                    .dialect = optimises ? DIALECT_CC : DIALECT_TCC,
                                    .plan = plan_description,
                                    .finish = compile_and_discard,
                                    .state = &describer};
    bool works = generation_run(&generation) == LAUNCH_READY;
    snprintf(problem, size, "%s", generation.problem);
    return works;
}

const char *describe_instruction_set(void) {
    return chosen_lane_library()->name;
}

bool describe_system_compiler(char *path, size_t size) {
    return find_system_compiler(path, size);
}

bool describe_cache_folder(char *path, size_t size) {
    return disk_cache_folder(path, size);
}
