#include "compiler/estimate/dry_memory.h"

/* Regions are packed, so that their addresses fit a device with 32-bit pointers. */
enum { REGION_GAP = 4096, WORD_SIZE = sizeof(uint64_t) };

static uint64_t add_region(struct dry_memory *memory, struct dry_region region) {
    const struct dry_region *last =
        memory->region_count ? &memory->regions[memory->region_count - 1] : NULL;
    region.start = REGION_GAP + (last ? round_up(last->start + last->size, REGION_GAP) : 0);
    ARENA_PUSH(memory->arena, memory->regions, memory->region_count, region);
    return region.start;
}

static uint64_t add_constant(struct dry_memory *memory, const void *bytes, uint64_t size) {
    return add_region(memory, (struct dry_region){REGION_CONSTANT, .size = size, .bytes = bytes});
}

static const char *argument_of(const struct dry_launch *launch, size_t offset) {
    return (const char *)launch->launch->arguments + offset;
}

static uint64_t word_of(const struct dry_launch *launch, size_t offset) {
    uint64_t word;
    memcpy(&word, argument_of(launch, offset), sizeof word);
    return word;
}

const struct kernel_image *dry_image(const struct dry_launch *launch, size_t parameter) {
    const struct kernel_signature *signature = launch->slice->signature;
    return (const void *)argument_of(launch, signature->parameters[parameter].descriptor_offset);
}

/* A pointer to shared virtual memory may lead into the middle of its allocation. */
static uint64_t add_argument(struct dry_memory *memory, const struct ir_object *object) {
    const struct dry_launch *launch = memory->launch;
    struct dry_buffer buffer = launch->buffers[object->parameter];
    if (launch->slice->signature->parameters[object->parameter].kind != PARAMETER_BUFFER)
        return add_constant(memory, dry_image(launch, object->parameter),
                            sizeof(struct kernel_image));
    if (!buffer.data)
        return 0;
    return add_region(memory, (struct dry_region){REGION_BUFFER, object->parameter,
                                                  .size = buffer.size, .bytes = buffer.data}) +
           (word_of(launch, object->offset) - (uintptr_t)buffer.data);
}

static uint64_t place_object(struct dry_memory *memory, const struct ir_object *object) {
    uint64_t local = memory->regions[0].start, arguments = memory->regions[1].start;
    switch (object->kind) {
    case IR_LOCAL_VARIABLE: return local + object->offset;
    case IR_LOCAL_ARGUMENT: return local + word_of(memory->launch, object->offset);
    case IR_ARGUMENT_BLOCK: return arguments;
    case IR_BUFFER_ARGUMENT: return add_argument(memory, object);
    case IR_CONSTANT_VARIABLE: return add_constant(memory, object->bytes, object->size);
    default: return add_region(memory, (struct dry_region){REGION_PRIVATE, .size = object->size});
    }
}

static void place_if_new(struct ir_node *node, void *state) {
    struct dry_memory *memory = state;
    if (node->opcode == IR_ADDRESS && !memory->addresses[node->object->id])
        memory->addresses[node->object->id] = place_object(memory, node->object);
}

void dry_memory_lay_out(struct dry_memory *memory) {
    const struct dry_launch *launch = memory->launch;
    const struct ir_kernel *kernel = launch->slice->kernel;
    memory->addresses = arena_array(memory->arena, kernel->object_count, sizeof(uint64_t));
    memory->stored.arena = memory->arena;
    add_region(memory, (struct dry_region){REGION_LOCAL, .size = launch->local_memory_size});
    add_constant(memory, launch->launch->arguments, kernel->signature->argument_block_size);
    ir_walk(&kernel->body, place_if_new, memory);
    memory->recent = memory->regions;
}

static bool holds(const struct dry_region *region, uint64_t offset, uint64_t size) {
    return offset < region->size && size <= region->size - offset;
}

/* A pointer that was loaded from shared virtual memory has the host's own address. */
static struct dry_region *locate_on_host(const struct dry_memory *memory, uint64_t address,
                                         uint64_t size, uint64_t *offset) {
    for (struct dry_region *region = memory->regions;
         region < memory->regions + memory->region_count; region++) {
        *offset = address - (uintptr_t)region->bytes;
        if (region->kind == REGION_BUFFER && holds(region, *offset, size))
            return region;
    }
    return NULL;
}

struct dry_region *dry_locate(struct dry_memory *memory, uint64_t address, uint64_t size,
                              uint64_t *offset) {
    if (address - memory->recent->start >= memory->recent->size) {
        size_t low = 0, high = memory->region_count;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            *(memory->regions[middle].start <= address ? &low : &high) = middle;
        }
        memory->recent = &memory->regions[low];
    }
    *offset = address - memory->recent->start;
    return holds(memory->recent, *offset, size) ? memory->recent
                                                : locate_on_host(memory, address, size, offset);
}

static char *own_bytes(struct dry_memory *memory, struct dry_region *region, unsigned lane) {
    bool is_private = region->kind == REGION_PRIVATE;
    if (!region->own_bytes)
        region->own_bytes =
            arena_array(memory->arena, is_private ? memory->lane_count : 1, region->size);
    return region->own_bytes + (is_private ? lane * region->size : 0);
}

static uint64_t key_of(const struct dry_region *region, uint64_t offset) {
    return (region->start + offset) / WORD_SIZE;
}

uint64_t dry_load(struct dry_memory *memory, unsigned lane, uint64_t address, unsigned size) {
    uint64_t offset, value = 0;
    struct dry_region *region = dry_locate(memory, address, size, &offset);
    if (!region)
        return 0;
    const char *bytes =
        region->kind >= REGION_LOCAL ? own_bytes(memory, region, lane) : region->bytes;
    if (bytes)
        memcpy(&value, bytes + offset, size);
    for (unsigned i = 0; memory->stored.count && region->kind == REGION_BUFFER && i < size; i++) {
        const uint64_t *word = word_map_find(&memory->stored, key_of(region, offset + i));
        if (word)
            ((char *)&value)[i] = ((const char *)word)[(offset + i) % WORD_SIZE];
    }
    return value;
}

static void store_aside(struct dry_memory *memory, const struct dry_region *region, uint64_t offset,
                        char byte) {
    size_t known = memory->stored.count;
    uint64_t start = offset - offset % WORD_SIZE;
    char *word = (char *)word_map_add(&memory->stored, key_of(region, offset));
    if (memory->stored.count > known)
        memcpy(word, region->bytes + start, smaller_of(WORD_SIZE, region->size - start));
    word[offset - start] = byte;
}

void dry_store(struct dry_memory *memory, unsigned lane, uint64_t address, unsigned size,
               uint64_t value) {
    uint64_t offset;
    struct dry_region *region = dry_locate(memory, address, size, &offset);
    if (region && region->kind >= REGION_LOCAL)
        memcpy(own_bytes(memory, region, lane) + offset, &value, size);
    for (unsigned i = 0; region && region->kind == REGION_BUFFER && i < size; i++)
        store_aside(memory, region, offset + i, ((const char *)&value)[i]);
}
