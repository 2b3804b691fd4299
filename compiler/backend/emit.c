/* Functions, their control flow, and barriers.
 *
 * A barrier stores its number in the chunk's frame and jumps out; resuming the chunk jumps back
 * in. A value that lives across one is written to the frame when it is computed. */
#include "compiler/backend/emitter.h"
#include "compiler/backend/reach.h"
#include "compiler/backend/x86/generate.h"
#include "compiler/ir/limits.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_INLINED_ACCESSES = 96, TINY_LOOP = 24 };

/* GCC copies file names into its assembly, in places without escaping them, and Clang takes no
 * numeric escape in one. A bare question mark could start a trigraph. */
static void add_name_character(struct text *text, char character) {
    if ((unsigned char)character < ' ' || strchr("\"\\?", character))
        text_add(text, "\\?");
    else
        text_append(text, &character, 1);
}

/* The loops around the kernel have no position, and are given to a file of their own. */
static void mark_line(struct emitter *emitter) {
    const char *file = emitter->position.file ? emitter->position.file : "<work-item loops>";
    text_format(&emitter->body, "#line %u", (unsigned)larger_of(emitter->position.line, 1));
    if (file != emitter->marked_file) {
        emitter->marked_file = file;
        text_add(&emitter->body, " \"");
        for (; *file; file++)
            add_name_character(&emitter->body, *file);
        text_add(&emitter->body, "\"");
    }
    text_add(&emitter->body, "\n");
}

void emit_line(struct emitter *emitter, const char *format, ...) {
    static const char spaces[] = "                                ";
    if (emitter->marks_lines)
        mark_line(emitter);
    emitter->line_count++;
    text_append(&emitter->body, spaces, smaller_of(2 * emitter->indent, sizeof spaces - 1));
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&emitter->body, format, arguments);
    va_end(arguments);
    text_append(&emitter->body, "\n", 1);
}

const char *find_import(const struct emitter *emitter, lane_function *address) {
    for (size_t i = 0; i < emitter->import_count; i++)
        if (emitter->imports[i].address == address)
            return emitter->imports[i].name;
    return NULL;
}

const char *add_import(struct emitter *emitter, struct import import) {
    const char *name = find_import(emitter, import.address);
    if (name)
        return name;
    ARENA_PUSH(emitter->arena, emitter->imports, emitter->import_count, import);
    return import.name;
}

const char *import_helper(struct emitter *emitter, enum lane_helper helper) {
    static const struct import helpers[HELPER_COUNT] = {
#define HELPER(name, result, parameters) {"lanes_" #name, #result, #parameters, NULL},
#include "compiler/target/helpers.def"
#undef HELPER
    };
    struct import import = helpers[helper];
    import.address = emitter->target->helpers[helper];
    return add_import(emitter, import);
}

const char *import_host_function(struct emitter *emitter, const struct ir_host_function *function) {
    return add_import(emitter,
                      (struct import){arena_format(emitter->arena, "host_%s", function->name),
                                      "void", "(void *, void *)", (lane_function *)function->call});
}

static void transfer(struct emitter *emitter, const struct slot *slot, bool to_frame) {
    const struct ir_node *node = slot->node;
    bool is_variable = node->opcode == IR_DECLARE;
    if (is_variable ? node->variable->is_wide : node->is_wide) {
        if (emitter->style->save)
            (to_frame ? emitter->style->save : emitter->style->restore)(emitter, slot);
        return;
    }
    const char *name = slot->name;
    const char *place = arena_format(emitter->arena, "*(%s *)(frame + %" PRIu64 ")",
                                     scalar_type(slot_type(slot)), slot->offset);
    emit_line(emitter, "%s = %s;", to_frame ? place : name, to_frame ? name : place);
}

static void emit_barrier(struct emitter *emitter, const struct ir_node *barrier) {
    /* With the whole work-group in one chunk, every work-item is here already. */
    if (emitter->barrier_count == 0)
        return;
    uint32_t number = emitter->storage.barriers_before[barrier->id] + 1;
    emit_line(emitter, "*(u32 *)frame = %" PRIu32 "; goto stopped; resume_%" PRIu32 ":;", number,
              number);
    /* Barriers come in order, so a slot that has ended need never be looked at again. */
    for (struct slot **link = &emitter->storage.in_frame; *link && (*link)->start < barrier->id;) {
        if ((*link)->end <= barrier->id) {
            *link = (*link)->next;
        } else {
            transfer(emitter, *link, false);
            link = &(*link)->next;
        }
    }
}

static void emit_list(struct emitter *emitter, const struct ir_list *list);

static void emit_nested(struct emitter *emitter, const struct ir_list *list) {
    emitter->indent++;
    emit_list(emitter, list);
    emitter->indent--;
}

static void emit_resumable(struct emitter *emitter, const struct ir_node *node) {
    const char *stopped = scalar(emitter, node);
    emit_line(emitter, "%s %s = 1;", declarator(emitter, IR_BOOL), stopped);
    emit_line(emitter, "char *frame = frames + %s * %" PRIu64 "ULL;",
              scalar(emitter, node->operands[0]), emitter->storage.frame_size);
    emit_line(emitter, "if (!%s) switch (*(u32 *)frame) {", scalar(emitter, node->operands[1]));
    for (uint32_t number = 1; number <= emitter->barrier_count; number++)
        emit_line(emitter, "case %" PRIu32 ": goto resume_%" PRIu32 ";", number, number);
    emit_line(emitter, "default: goto finished;");
    emit_line(emitter, "}");
    emit_nested(emitter, &node->body);
    emitter->position = node->position;
    emit_line(emitter, "*(u32 *)frame = 0; finished: %s = 0; stopped:;", stopped);
}

static void measure_node(struct ir_node *node, void *size) {
    bool has_label =
        node->opcode == IR_BARRIER || (ir_has(node, IR_NESTS) && node->opcode != IR_IF);
    *(size_t *)size += has_label ? TINY_LOOP + 1 : 1;
}

/* A tiny scalar loop spends most of its time jumping back, so its body is written several times. */
static unsigned extra_copies(const struct emitter *emitter, const struct ir_node *node) {
    if (node->opcode != IR_LOOP || emitter->lanes > 1 || emitter->dialect != DIALECT_CC ||
        emitter->marks_lines)
        return 0;
    size_t size = 0;
    ir_walk(&node->body, measure_node, &size);
    return size <= TINY_LOOP ? 3 : 0;
}

static void emit_construct(struct emitter *emitter, const struct ir_node *node) {
    emitter->branch_count += node->opcode != IR_BLOCK;
    if (node->opcode == IR_IF)
        emit_line(emitter, "if (%s) {", scalar(emitter, node->operands[0]));
    else
        emit_line(emitter, node->opcode == IR_LOOP ? "for (;;) {" : "{");
    for (unsigned copies = extra_copies(emitter, node); copies > 0; copies--) {
        emit_line(emitter, "{");
        emit_nested(emitter, &node->body);
        emit_line(emitter, "}");
    }
    emit_nested(emitter, &node->body);
    if (node->otherwise.first) {
        emit_line(emitter, "} else {");
        emit_nested(emitter, &node->otherwise);
    }
    if (node->opcode == IR_IF)
        emit_line(emitter, "}");
    else
        emit_line(emitter, "} after_%" PRIu32 ":;", node->id);
}

static void emit_operation(struct emitter *emitter, const struct ir_node *node) {
    bool reduces = (node->opcode == IR_ANY || node->opcode == IR_ALL) && node->operands[0]->is_wide;
    bool is_field = ir_has(node, IR_ACCESSES) && node->access.field_count > 0;
    if (is_field && node->access.field == 0)
        emitter->style->emit_record(emitter, node);
    else if (!node->is_wide && !reduces && !(node->opcode == IR_DECLARE && node->variable->is_wide))
        emit_scalar(emitter, node);
    else if (!is_field)
        emitter->style->emit(emitter, node);
    const struct slot *slot = node->opcode == IR_SET
                                  ? emitter->storage.of_variable[node->variable->id]
                                  : emitter->storage.of_node[node->id];
    if (slot && slot->area == AREA_FRAME && (node->opcode == IR_SET || slot->node == node))
        transfer(emitter, slot, true);
}

static void emit_list(struct emitter *emitter, const struct ir_list *list) {
    const struct shown_scope *scope = emitter->scope;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        /* Variables are the passes' own by now, and have the line of the construct that they serve.
         */
        if (node->opcode != IR_DECLARE && node->opcode != IR_GET && node->opcode != IR_SET)
            emitter->position = node->position;
        if (node->opcode == IR_RESUMABLE)
            emit_resumable(emitter, node);
        else if (ir_has(node, IR_NESTS))
            emit_construct(emitter, node);
        else if (node->opcode == IR_BREAK)
            emit_line(emitter, "goto after_%" PRIu32 ";", node->target->id);
        else if (node->opcode == IR_BARRIER)
            emit_barrier(emitter, node);
        else if (ir_has(node, IR_SHOWS))
            emit_source_view(emitter, node);
        else
            emit_operation(emitter, node);
    }
    close_scopes(emitter, scope);
}

static void emit_function(struct emitter *emitter, const struct ir_node *function, bool flushes) {
    const char *flush = flushes ? import_helper(emitter, HELPER_flush_denormals) : NULL;
    const char *head = arena_format(
        emitter->arena, "static __attribute__((noinline)) void function_%u(char *launch, char *pe)",
        (unsigned)function->function);
    if (function->function == 0)
        head = "void " ENTRY_NAME "(char *launch, char *pe, u64 first_group, u64 end_group)";
    else
        text_format(&emitter->definitions, "%s;\n", head);
    emitter->position = function->position;
    emit_line(emitter, "%s { FIND_MEMORY", head);
    if (emitter->marks_lines)
        gather_values(emitter, function);
    if (flush)
        emit_line(emitter, "  %s(1);", flush);
    emit_nested(emitter, &function->body);
    if (flush)
        emit_line(emitter, "  %s(0);", flush);
    emit_line(emitter, "}");
}

/* On PEs of another instruction set, only host functions are imports. */
static void print_host_calls(const struct emitter *emitter, struct text *output) {
    for (size_t i = 0; i < emitter->import_count; i++)
        text_format(output, "#define %s(launch, request) call_host(%zu, request)\n",
                    emitter->imports[i].name, i);
}

static void print_imports(const struct emitter *emitter, struct text *output) {
    if (emitter->dialect == DIALECT_CC)
        text_format(output, "void (*" IMPORTS_NAME "[%zu])(void);\n", emitter->import_count + 1);
    for (size_t i = 0; i < emitter->import_count; i++) {
        const struct import *import = &emitter->imports[i];
        if (emitter->dialect == DIALECT_CC)
            text_format(output, "#define %s ((%s (*)%s)" IMPORTS_NAME "[%zu])\n", import->name,
                        import->result, import->parameters, i);
        else
            text_format(output, "%s %s%s;\n", import->result, import->name, import->parameters);
    }
}

static const char plain_types[] =
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32, flag;\n"
    "typedef int i32; typedef long long i64; typedef unsigned long long u64;\n"
    "typedef float f32; typedef double f64;\n";

/* Leaves the kernel with only its entry, and returns a kernel of the other functions. */
static struct ir_kernel split_after_entry(struct ir_kernel *kernel) {
    struct ir_kernel rest = *kernel;
    struct ir_node *entry = ir_entry(kernel);
    rest.body.first = entry->next;
    kernel->node_count = entry->next->id;
    kernel->body.last = entry;
    entry->next = NULL;
    return rest;
}

/* A string is the form of bytes that libtcc reads fastest. */
static void print_machine_code(struct text bytes, unsigned function, struct text *output) {
    text_add(output,
             "static const char code[] __attribute__((section(\".text\"), aligned(64))) = \"");
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned byte = (unsigned char)bytes.data[i];
        char escape[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                         (char)('0' + byte % 8)};
        text_append(output, escape, sizeof escape);
    }
    text_format(output, "\";\n#define function_%u ((void (*)(char *, char *))code)\n", function);
}

struct generated_code emit_kernel(struct ir_kernel *kernel, enum dialect dialect,
                                  const struct target *target, unsigned lanes,
                                  const struct scratch_layout *layout) {
    struct arena *arena = kernel->arena;
    struct ir_kernel rest =
        uses_generator(target, dialect) ? split_after_entry(kernel) : (struct ir_kernel){0};
    struct emitter emitter = {
        .arena = arena,
        .dialect = dialect,
        .style = dialect == DIALECT_TCC ? &routine_calls : &inline_packs,
        .target = target,
        .lanes = lanes,
        .marks_lines = kernel->signature->is_debugged && dialect == DIALECT_CC,
        .flushes_in_software = kernel->flushes_denormals && target->toolchain,
        .storage = plan_storage(kernel, lanes, dialect == DIALECT_TCC),
        .reaches = find_reaches(kernel),
        .definitions = {.arena = arena},
        .body = {.arena = arena},
    };
    emitter.barrier_count = emitter.storage.barriers_before[kernel->node_count];
    enforce_limit(arena, LIMIT_STACK_SIZE, emitter.storage.variable_size);
    for (const struct ir_node *function = ir_entry(kernel); function; function = function->next)
        emit_function(&emitter, function,
                      kernel->flushes_denormals && !target->toolchain && function->function == 0);

    uint64_t shared = layout->common_size + layout->chunk_count * layout->private_size;
    uint64_t frames = shared + emitter.storage.shared_size + emitter.spare_size;
    if (rest.body.first) {
        struct generation generation = {&rest, target, lanes, &emitter.storage, shared, frames};
        print_machine_code(generate_x86(&generation, &emitter.storage.frame_size),
                           rest.body.first->function, &emitter.definitions);
    }
    uint64_t scratch_size = frames + layout->chunk_count * emitter.storage.frame_size;
    enforce_limit(arena, LIMIT_SCRATCH_SIZE, scratch_size);
    struct text output = {.arena = arena};
    if (emitter.bulky_accesses > MOST_INLINED_ACCESSES)
        text_add(&output, "#define PACK_SHARE_BULKY_CODE\n");
    if (target->toolchain)
        text_format(&output, "#define PACK_PORTABLE\n%s", target->toolchain->support);
    text_add(&output, dialect == DIALECT_TCC ? plain_types : lane_definitions);
    text_append(&output, emitter.definitions.data, emitter.definitions.length);
    (target->toolchain ? print_host_calls : print_imports)(&emitter, &output);
    text_format(&output,
                "#define FIND_MEMORY char *arguments = *(char **)(launch + %zu), "
                "*scratch = *(char **)(pe + %zu), "
                "*shared = scratch + %" PRIu64 ", *frames = scratch + %" PRIu64 ";\n",
                offsetof(struct kernel_launch, arguments), offsetof(struct pe_context, scratch),
                shared, frames);
    text_append(&output, emitter.body.data, emitter.body.length);
    return (struct generated_code){
        output.data,        output.length,
        emitter.imports,    emitter.import_count,
        scratch_size,       kernel->signature->is_debugged,
        emitter.line_count, emitter.branch_count + emitter.barrier_count};
}
