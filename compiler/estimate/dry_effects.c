#include "compiler/estimate/dry_state.h"

#include "abi/check.h"
#include "compiler/ir/image_request.h"

enum {
    LONGEST_TOUCH = 256,
    /* Code with no loops is not cut short, but its touches are dropped past this many budgets. */
    MOST_BUDGETS = 3,
    /* A copy is waited for at once if each work-item does fewer operations than this meanwhile. */
    FEW_OPERATIONS = 16,
};

static uint16_t stream_of(uint32_t parameter, enum stream_kind kind) {
    return (uint16_t)(parameter * STREAM_KIND_COUNT + kind);
}

/* `bytes` are what it counts for. False if there is no room for more. */
static bool add_touch(struct dry_run *run, struct touch touch, uint64_t bytes) {
    if (run->words > MOST_BUDGETS * run->most_words) {
        run->trace.is_cut = true;
        return false;
    }
    touch.phase = run->phase;
    run->words += divide_rounding_up(touch.size, sizeof(uint32_t));
    run->trace.bytes[touch.stream] += bytes;
    ARENA_PUSH(run->arena, run->trace.touches, run->trace.touch_count, touch);
    return true;
}

/* False if the bytes are in no buffer. */
static bool touch_at(struct dry_run *run, enum stream_kind kind, unsigned lane, uint64_t address,
                     unsigned size, uint64_t bytes) {
    uint64_t offset;
    const struct dry_region *region = dry_locate(&run->memory, address, size, &offset);
    return region && region->kind == REGION_BUFFER &&
           add_touch(
               run,
               (struct touch){offset, size, stream_of(region->parameter, kind), (uint16_t)lane, 0},
               bytes);
}

/* Accesses */

static uint64_t updated(const struct ir_node *node, uint64_t old, uint64_t value,
                        uint64_t expected) {
    uint64_t sign = UINT64_C(1) << (8 * node->access.size - 1);
    switch ((enum ir_atomic_kind)node->access.atomic) {
    case IR_ATOMIC_ADD: return old + value;
    case IR_ATOMIC_COMPARE_EXCHANGE: return old == expected ? value : old;
    case IR_ATOMIC_MINIMUM: return smaller_of(old ^ sign, value ^ sign) ^ sign;
    case IR_ATOMIC_MAXIMUM: return larger_of(old ^ sign, value ^ sign) ^ sign;
    case IR_ATOMIC_MINIMUM_UNSIGNED: return smaller_of(old, value);
    case IR_ATOMIC_MAXIMUM_UNSIGNED: return larger_of(old, value);
    case IR_ATOMIC_AND: return old & value;
    case IR_ATOMIC_OR: return old | value;
    case IR_ATOMIC_XOR: return old ^ value;
    default: return value;
    }
}

static void carry_out(struct dry_run *run, const struct ir_node *node, struct column addresses) {
    struct column values = dry_operand(run, node, IR_VALUE);
    struct column expected = dry_operand(run, node, IR_EXPECTED);
    uint64_t *results = node->opcode == IR_STORE ? NULL : dry_values(run, node);
    for (unsigned i = 0; i < run->active_count; i++) {
        unsigned lane = run->active[i];
        uint64_t address = in_lane(addresses, lane), value = in_lane(values, lane);
        if (results)
            results[lane] = dry_load(&run->memory, lane, address, node->access.size);
        if (results && node->opcode == IR_ATOMIC)
            value = updated(node, results[lane], value, in_lane(expected, lane));
        if (node->opcode != IR_LOAD)
            dry_store(&run->memory, lane, address, node->access.size, value);
    }
}

void dry_access(struct dry_run *run, const struct ir_node *node) {
    struct slice_node facts = run->slice->nodes[node->id];
    struct column addresses = dry_operand(run, node, IR_BASE);
    enum stream_kind kind = node->opcode == IR_LOAD    ? STREAM_READS
                            : node->opcode == IR_STORE ? STREAM_WRITES
                                                       : STREAM_ATOMICS;
    for (unsigned i = 0; facts.is_touch && i < run->active_count; i++)
        touch_at(run, kind, run->active[i], in_lane(addresses, run->active[i]), facts.span,
                 facts.bytes);
    if (facts.is_needed)
        carry_out(run, node, addresses);
}

void dry_test_space(struct dry_run *run, const struct ir_node *node) {
    struct column addresses = dry_operand(run, node, IR_BASE);
    uint64_t *results = dry_values(run, node), offset;
    for (unsigned i = 0; i < run->active_count; i++) {
        unsigned lane = run->active[i];
        const struct dry_region *region =
            dry_locate(&run->memory, in_lane(addresses, lane), 1, &offset);
        results[lane] =
            region && region->kind == (node->opcode == IR_IS_LOCAL ? REGION_LOCAL : REGION_PRIVATE);
    }
}

/* Images */

/* It counts as one pixel, whatever the filter touches. */
static void touch_pixels(struct dry_run *run, const struct ir_node *node, unsigned lane,
                         const struct image_request *request) {
    uint32_t parameter = run->slice->roots[node->id]->parameter;
    const struct kernel_image *image = request->image;
    enum stream_kind kind = node->host_function->writes_pixels ? STREAM_WRITES : STREAM_READS;
    struct check_pixels pixels = {0};
    node->host_function->find_pixels(request, &pixels);
    for (unsigned i = 0; i < pixels.count; i++)
        add_touch(run,
                  (struct touch){(uint64_t)(pixels.addresses[i] - (char *)image->pixels),
                                 image->pixel_size, stream_of(parameter, kind), (uint16_t)lane, 0},
                  i == 0 ? image->pixel_size : 0);
}

void dry_image_call(struct dry_run *run, const struct ir_node *node) {
    const struct ir_object *root = run->slice->roots[node->id];
    struct column addresses = dry_operand(run, node, IR_BASE);
    for (unsigned i = 0; root && root->kind == IR_BUFFER_ARGUMENT && i < run->active_count; i++) {
        unsigned lane = run->active[i];
        uint64_t address = in_lane(addresses, lane);
        union {
            struct image_request request;
            uint64_t words[sizeof(struct image_request) / sizeof(uint64_t)];
        } copy;
        for (size_t word = 0; word < COUNT_OF(copy.words); word++)
            copy.words[word] =
                dry_load(&run->memory, lane, address + word * sizeof(uint64_t), sizeof(uint64_t));
        copy.request.image = dry_image(run->launch, root->parameter);
        touch_pixels(run, node, lane, &copy.request);
        if (node->host_function->writes_pixels)
            continue;
        node->host_function->call(run->launch->launch, &copy.request);
        for (size_t word = 0; word < sizeof copy.request.color / sizeof(uint64_t); word++)
            dry_store(&run->memory, lane, address + word * sizeof(uint64_t), sizeof(uint64_t),
                      copy.words[word]);
    }
}

/* Asynchronous copies */

static void touch_copied(struct dry_run *run, const struct ir_node *node, unsigned lane) {
    bool is_inward = node->access.space == SPACE_LOCAL;
    uint64_t address =
        in_lane(dry_operand(run, node, is_inward ? IR_COPY_SOURCE : IR_COPY_DESTINATION), lane);
    uint64_t count = in_lane(dry_operand(run, node, IR_COPY_COUNT), lane), size = node->access.size;
    uint64_t stride = in_lane(dry_operand(run, node, IR_COPY_STRIDE), lane);
    uint64_t at_once = stride == 1 ? LONGEST_TOUCH / size : 1;
    for (uint64_t first = 0; first < count; first += at_once) {
        unsigned bytes = (unsigned)(smaller_of(at_once, count - first) * size);
        if (!touch_at(run, is_inward ? STREAM_COPIES_IN : STREAM_COPIES_OUT, lane,
                      address + first * stride * size, bytes, bytes))
            return;
    }
}

void dry_copy(struct dry_run *run, const struct ir_node *node) {
    for (unsigned i = 0; i < run->active_count; i++)
        if (run->items[run->active[i]].index == 0)
            touch_copied(run, node, run->active[i]);
    unsigned lane = run->active[0];
    uint64_t bytes = in_lane(dry_operand(run, node, IR_COPY_COUNT), lane) * node->access.size;
    if (run->pending_count == MOST_PENDING_COPIES || bytes > run->launch->local_memory_size)
        return;
    struct copied_bytes *total =
        run->loop_depth ? &run->trace.copied_in_loops : &run->trace.copied_once;
    run->pending[run->pending_count++] = (struct pending_copy){
        in_lane(dry_operand(run, node, IR_COPY_EVENT), lane), bytes, run->trace.operations, total};
    total->all += bytes;
}

void dry_wait(struct dry_run *run, const struct ir_node *node) {
    uint64_t event = in_lane(dry_operand(run, node, 0), run->active[0]);
    unsigned kept = 0;
    for (unsigned i = 0; i < run->pending_count; i++) {
        struct pending_copy copy = run->pending[i];
        if (copy.event != event)
            run->pending[kept++] = copy;
        else if (run->trace.operations - copy.operations_before < FEW_OPERATIONS * run->item_count)
            copy.total->blocking += copy.bytes;
    }
    run->pending_count = kept;
}
