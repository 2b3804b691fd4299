/* Puts checks before a kernel's accesses, barriers, copies and image calls: see abi/check.h.
 *
 * It runs straight after lowering, before any pass can merge or drop an access. An object that no
 * other work-item can change needs only its bounds checked. That is done in line, where it mostly
 * folds away. Every other access goes through the checker. */
#include "compiler/passes/instrument/cancellation.h"
#include "compiler/passes/instrument/instrumenter.h"
#include "compiler/passes/passes.h"

_Static_assert((int)CHECK_PRIVATE == SPACE_PRIVATE && (int)CHECK_GLOBAL == SPACE_GLOBAL &&
                   (int)CHECK_CONSTANT == SPACE_CONSTANT && (int)CHECK_LOCAL == SPACE_LOCAL,
               "a cast must turn one kind of space into the other");

static void survey_list(struct instrumenter *instrumenter, const struct ir_list *list,
                        bool is_in_loop) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        instrumenter->is_in_loop[node->id] = is_in_loop;
        instrumenter->needs_end |= node->opcode == IR_BARRIER || node->opcode == IR_COPY;
        instrumenter->has_fence |= ir_is_explicit_fence(node);
        instrumenter->has_compare_exchange |=
            node->opcode == IR_ATOMIC && node->access.atomic == IR_ATOMIC_COMPARE_EXCHANGE;
        if (ir_has(node, IR_NESTS)) {
            survey_list(instrumenter, &node->body,
                        is_in_loop || node->opcode == IR_LOOP || node->function != 0);
            survey_list(instrumenter, &node->otherwise, is_in_loop);
        }
    }
}

/* OpenCL C 1.2 has no atomic load or store, so programs make do with volatile ones. But many more
 * say volatile only because the atomic functions do, so it takes more than that to be trusted. */
static enum check_role role_of(const struct instrumenter *instrumenter,
                               const struct ir_node *node) {
    bool is_fenced =
        node->access.is_atomic || (node->access.is_volatile && instrumenter->has_fence);
    if (node->opcode != IR_LOAD)
        return node->opcode == IR_ATOMIC || is_fenced ? CHECK_UPDATES : CHECK_WRITES;
    bool may_wait = instrumenter->is_in_loop[node->id] || instrumenter->has_compare_exchange;
    return is_fenced || (node->access.is_volatile && may_wait) ? CHECK_POLLS : CHECK_READS;
}

static struct check_site describe_access(struct instrumenter *instrumenter,
                                         const struct ir_node *node) {
    const struct ir_access *access = &node->access;
    bool is_atomic = node->opcode == IR_ATOMIC;
    uint8_t count = is_atomic ? 1 : access->part_count;
    enum check_action action = node->opcode == IR_LOAD ? CHECK_LOAD : CHECK_STORE;
    return (struct check_site){
        .action = is_atomic ? CHECK_UPDATE : action,
        .role = role_of(instrumenter, node),
        .space = (enum check_space)access->space,
        .size = (uint8_t)(access->size * (count + access->is_padded)),
        .alignment = is_atomic ? access->size : access->alignment,
        .part_size = access->size,
        .part_count = count,
        .is_raw = access->is_raw,
        .is_async = access->is_async,
        .replaces = is_atomic && access->atomic == IR_ATOMIC_EXCHANGE,
    };
}

/* The address of a part in check_item.value. */
static struct ir_node *value_field(struct instrumenter *instrumenter, const struct ir_node *node) {
    return item_field(instrumenter,
                      ITEM_FIELD(value) + (uint64_t)node->access.part * node->access.size);
}

/* In line */

static bool is_checked_in_line(const struct ir_object *root) {
    return root && (root->kind == IR_PRIVATE_VARIABLE || root->kind == IR_CONSTANT_VARIABLE ||
                    root->kind == IR_ARGUMENT_BLOCK);
}

static struct ir_node *is_within(struct ir_builder *builder, struct ir_node *offset,
                                 const struct check_site *site, uint64_t object_size) {
    if (site->size > object_size)
        return ir_constant(builder, IR_BOOL, false);
    struct ir_node *excess = ir_immediate(builder, IR_AND, offset, site->alignment - 1U);
    return ir_binary(
        builder, IR_AND, ir_immediate(builder, IR_EQUAL, excess, 0),
        ir_immediate(builder, IR_LESS_EQUAL_UNSIGNED, offset, object_size - site->size));
}

static void check_in_line(struct instrumenter *instrumenter, const struct ir_node *node,
                          const struct ir_object *root) {
    struct ir_builder *builder = instrumenter->builder;
    struct check_site site = describe_access(instrumenter, node);
    struct ir_node *offset = offset_in_root(instrumenter, node->operands[IR_BASE]);
    struct ir_node *is_good = instrumenter->is_good = is_within(builder, offset, &site, root->size);
    instrumenter->is_made = is_good;
    if (ir_is_constant(is_good) && is_good->bits)
        return;
    struct ir_variable *is_made =
        ir_define(builder, "is_made", ir_constant(builder, IR_BOOL, true));
    struct ir_list *outer = builder->list;
    builder->list = &ir_if(builder, ir_unary(builder, IR_NOT, is_good))->body;
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(address)), offset);
    site.action = CHECK_REFUSAL;
    site.object = number_object(instrumenter, root);
    call_checker(instrumenter, site);
    struct ir_node *answer =
        load_private(instrumenter, IR_I32, item_field(instrumenter, ITEM_FIELD(is_tolerated)));
    ir_set(builder, is_made, ir_immediate(builder, IR_NOT_EQUAL, answer, 0));
    builder->list = outer;
    instrumenter->is_made = ir_get(builder, is_made);
}

static void guard_in_line(struct instrumenter *instrumenter, struct ir_node *node,
                          const struct ir_object *root) {
    if (node->access.part == 0)
        check_in_line(instrumenter, node, root);
    move_origin(instrumenter, node);
    if (node->opcode == IR_STORE)
        tag_stored_pointer(instrumenter, node);
    node->operands[IR_BASE] = ir_ternary(instrumenter->builder, IR_SELECT, instrumenter->is_made,
                                         node->operands[IR_BASE], value_field(instrumenter, node));
}

/* Through the checker */

static void submit_access(struct instrumenter *instrumenter, const struct ir_node *node,
                          struct ir_node *address) {
    struct check_site site = describe_access(instrumenter, node);
    struct ir_node *number = object_number_of(instrumenter, address);
    if (root_object(instrumenter, address))
        site.object = (uint32_t)number->bits;
    else
        store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(object)), number);
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(address)), address);
    call_checker(instrumenter, site);
}

static void submit_store(struct instrumenter *instrumenter, struct ir_node *node) {
    if (node->access.part == 0)
        instrumenter->address = node->operands[IR_BASE];
    move_origin(instrumenter, node);
    tag_stored_pointer(instrumenter, node);
    ir_store(instrumenter->builder,
             (struct ir_access){.space = SPACE_PRIVATE, .size = node->access.size},
             value_field(instrumenter, node), node->operands[IR_VALUE]);
    if (node->access.part + 1 == node->access.part_count)
        submit_access(instrumenter, node, instrumenter->address);
}

static void submit_load_or_atomic(struct instrumenter *instrumenter, struct ir_node *node) {
    check_use(instrumenter, node->operands[IR_VALUE]);
    check_use(instrumenter, node->operands[IR_EXPECTED]);
    if (node->access.part == 0) {
        submit_access(instrumenter, node, node->operands[IR_BASE]);
        instrumenter->address =
            load_private(instrumenter, IR_POINTER, item_field(instrumenter, ITEM_FIELD(address)));
    }
    move_origin(instrumenter, node);
    node->operands[IR_BASE] = ir_immediate(instrumenter->builder, IR_OFFSET, instrumenter->address,
                                           (uint64_t)node->access.part * node->access.size);
}

/* Returns NULL if the checker makes the access itself. */
static struct ir_node *guard_access(struct instrumenter *instrumenter, struct ir_node *node) {
    const struct ir_object *root = root_object(instrumenter, node->operands[IR_BASE]);
    if (root && root->kind == IR_ARGUMENT_BLOCK && root->size == 0)
        return node; /* it fetches an argument */
    if (node->access.part == 0)
        check_use(instrumenter, node->operands[IR_BASE]);
    if (is_checked_in_line(root)) {
        guard_in_line(instrumenter, node, root);
    } else if (node->opcode == IR_STORE) {
        submit_store(instrumenter, node);
        return NULL;
    } else {
        submit_load_or_atomic(instrumenter, node);
    }
    untag_loaded_pointer(instrumenter, node);
    return node;
}

static void submit_image_call(struct instrumenter *instrumenter, const struct ir_node *node) {
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(address)),
                  node->operands[IR_BASE]);
    call_checker(instrumenter,
                 (struct check_site){
                     .action = CHECK_IMAGE,
                     .role = node->host_function->writes_pixels ? CHECK_WRITES : CHECK_READS,
                     .space = CHECK_GLOBAL,
                     .find_pixels = node->host_function->find_pixels,
                 });
}

static void submit_copy(struct instrumenter *instrumenter, const struct ir_node *node) {
    static const size_t fields[] = {
        [IR_COPY_DESTINATION] = ITEM_FIELD(copy.destination),
        [IR_COPY_SOURCE] = ITEM_FIELD(copy.source),
        [IR_COPY_COUNT] = ITEM_FIELD(copy.count),
        [IR_COPY_STRIDE] = ITEM_FIELD(copy.stride),
        [IR_COPY_EVENT] = ITEM_FIELD(copy.event),
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        store_private(instrumenter, item_field(instrumenter, fields[i]), node->operands[i]);
    call_checker(instrumenter, (struct check_site){.action = CHECK_COPY,
                                                   .space = (enum check_space)node->access.space,
                                                   .part_size = node->access.size});
}

static void submit_wait(struct instrumenter *instrumenter, const struct ir_node *node) {
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(copy.event)),
                  node->operands[0]);
    call_checker(instrumenter, (struct check_site){.action = CHECK_WAIT});
}

static struct ir_node *instrument(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct instrumenter *instrumenter = state;
    instrumenter->builder = builder;
    if (is_source_access(node))
        return guard_access(instrumenter, node);
    follow_pointer(instrumenter, node);
    follow_origin(instrumenter, node);
    if (node->opcode == IR_HOST_CALL && node->host_function->find_pixels)
        submit_image_call(instrumenter, node);
    if (node->opcode == IR_COPY)
        submit_copy(instrumenter, node);
    if (node->opcode == IR_WAIT)
        submit_wait(instrumenter, node);
    if (node->opcode == IR_BARRIER)
        call_checker(instrumenter,
                     (struct check_site){.action = CHECK_BARRIER, .fences = (uint8_t)node->fences});
    return node;
}

/* The work-item's start and end */

static struct ir_node *linear_id(struct ir_builder *builder, enum ir_query_kind id,
                                 enum ir_query_kind size) {
    struct ir_node *number = ir_query(builder, id, 2);
    for (unsigned d = 2; d-- > 0;) {
        number = ir_binary(builder, IR_MULTIPLY, number, ir_query(builder, size, d));
        number = ir_binary(builder, IR_ADD, number, ir_query(builder, id, d));
    }
    return number;
}

static void begin_item(struct instrumenter *instrumenter) {
    struct ir_builder *builder = instrumenter->builder;
    ir_declare_object(builder, instrumenter->item);
    struct ir_node *pe = pe_context_address(builder);
    struct ir_node *group = linear_id(builder, IR_GROUP_ID, IR_GROUP_COUNT);
    struct ir_node *index =
        ir_convert(builder, IR_CONVERT, IR_I32, linear_id(builder, IR_LOCAL_ID, IR_LOCAL_SIZE));
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(pe)), pe);
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(group)), group);
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(index)), index);
    for (size_t i = 0; i < instrumenter->escapee_count; i++) {
        struct ir_node *address = ir_address(builder, instrumenter->escapees[i]);
        store_private(instrumenter,
                      item_field(instrumenter, ITEM_FIELD(private_addresses) + i * sizeof(char *)),
                      address);
    }
    call_checker(instrumenter, (struct check_site){.action = CHECK_BEGIN});
}

static struct companions new_companions(const struct ir_kernel *kernel) {
    return (struct companions){TABLE(kernel, node_count, struct ir_node *),
                               TABLE(kernel, variable_count, struct ir_variable *)};
}

static void survey(struct instrumenter *instrumenter) {
    struct ir_kernel *kernel = instrumenter->kernel;
    struct check_map *map = instrumenter->map;
    map->kernel_name = kernel->signature->name;
    ARENA_PUSH(instrumenter->map_arena, map->objects, map->object_count, (struct check_object){0});
    survey_list(instrumenter, &kernel->body, false);
    ir_walk(&kernel->body, find_escapes, instrumenter);
    /* Last, for the variables that the kernel reaches only through constant pointers. */
    struct check_object rest = {.space = CHECK_CONSTANT, .size = kernel->constant_data_size};
    ARENA_PUSH(instrumenter->map_arena, map->objects, map->object_count, rest);
    find_values_with_origins(instrumenter);
}

void add_checks(struct ir_kernel *kernel, struct pass_context *context) {
    struct instrumenter instrumenter = {
        .kernel = kernel,
        .map = context->check_map = ARENA_NEW(context->lasting, struct check_map),
        .map_arena = context->lasting,
        .provenance = find_provenance(kernel),
        .facts = TABLE(kernel, object_count, struct object_facts),
        .objects = new_companions(kernel),
        .origins = new_companions(kernel),
        .node_has_origin = TABLE(kernel, node_count, bool),
        .variable_has_origin = TABLE(kernel, variable_count, bool),
        .is_in_loop = TABLE(kernel, node_count, bool),
    };
    survey(&instrumenter);
    uint64_t size = sizeof(struct check_item) + instrumenter.escapee_count * sizeof(char *);
    instrumenter.item =
        ir_new_object(kernel, (struct ir_object){IR_PRIVATE_VARIABLE, "check", .size = size,
                                                 .alignment = sizeof(uint64_t)});
    rewrite_list(kernel, &kernel->body, instrument, &instrumenter);

    struct ir_builder builder = {.kernel = kernel, .list = &ir_entry(kernel)->body};
    struct ir_list body = *builder.list;
    instrumenter.builder = &builder;
    *builder.list = (struct ir_list){0};
    begin_item(&instrumenter);
    splice_list(builder.list, &body);
    if (instrumenter.needs_end)
        call_checker(&instrumenter, (struct check_site){.action = CHECK_END});
}
