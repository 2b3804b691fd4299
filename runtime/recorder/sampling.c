/* A launch with the same sizes and values as an earlier one has the same addresses, unless they
 * depend on what the buffers hold. Any other is sampled while its kernel's budget lasts, which
 * grows with the work-items that it runs, and after that each time that its launches have grown
 * fourfold. The budget is counted in steps, so the choice does not depend on the host's speed. */
#include "runtime/recorder/sampling.h"

#include "common/hash.h"
#include "compiler/jit/launch.h"
#include "runtime/objects/kernel.h"
#include "runtime/objects/memory.h"
#include "runtime/recorder/footprints.h"
#include "runtime/recorder/journal.h"

enum { OPENING_BUDGET = 4 << 20, ITEMS_FOR_STEP = 32, STEPS_FOR_SAMPLE = 1 << 16 };

enum { NOT_SAMPLED, BEING_SAMPLED, AWAITED, SAMPLED };

/* A remembered sample has the top of its key, and under that its launch's number. */
#define NUMBER_BITS ((UINT64_C(1) << 32) - 1)

static uint64_t hash_argument(uint64_t hash, const struct kernel_parameter *parameter,
                              const char *block, cl_mem memory) {
    if (!is_memory(parameter))
        return hash_bytes(hash, block + parameter->offset, parameter->size);
    if (!memory)
        return hash_word(hash, 0);
    if (!is_image(memory))
        return hash_word(hash, memory->size);
    const struct kernel_image *image = &memory->image;
    const uint64_t shape[] = {image->row_pitch, image->slice_pitch, image->pixel_size,
                              memory->size};
    return hash_bytes(hash, shape, sizeof shape);
}

void prepare_sample(struct pe_command *command, struct launch_origin origin,
                    uint64_t local_memory_size) {
    struct sample_notes *notes = &command->event.notes.sample;
    if (!command->counters.plan)
        return;
    const struct kernel_launch *launch = &command->launch.kernel;
    const struct kernel_signature *signature = origin.binding->signature;
    notes->slice = slice_kernel(origin.binding->code, origin.binding->index);
    notes->local_memory_size = (uint32_t)local_memory_size;
    notes->key = hash_bytes(0, &command->launch.runs, sizeof command->launch.runs);
    for (unsigned d = 0; d < 3; d++)
        notes->key = hash_word(
            hash_word(hash_word(notes->key, launch->global_offset[d]), launch->global_size[d]),
            launch->local_size[d]);
    for (size_t i = 0; i < signature->parameter_count; i++)
        notes->key = hash_argument(notes->key, &signature->parameters[i], launch->arguments,
                                   origin.kernel->arguments[i].memory);
}

/* Taking one */

/* Of the memory objects that the command holds, the one that the address is nearest the start of.
 */
static struct dry_buffer buffer_at(cl_event command, const char *address) {
    struct dry_buffer found = {0};
    for (unsigned i = 0; i < command->held_count; i++) {
        if (!object_has_type(command->held[i], &memory_type))
            continue;
        cl_mem memory = command->held[i];
        uintptr_t offset = (uintptr_t)address - (uintptr_t)memory->data;
        if (offset < memory->size && (!found.data || memory->data > found.data ||
                                      (memory->data == found.data && memory->size > found.size)))
            found = (struct dry_buffer){memory->data, memory->size};
    }
    return found;
}

static void write_footprint(const struct pe_command *command, struct footprint *footprint) {
    const struct kernel_signature *signature = command->event.notes.sample.slice->signature;
    for (size_t i = 0; i < footprint->stream_count; i++) {
        size_t parameter = footprint->streams[i].buffer;
        for (size_t j = 0; j < parameter; j++)
            footprint->streams[i].buffer -= !is_memory(&signature->parameters[j]);
    }
    size_t count = footprint_size(footprint->stream_count) / sizeof(uint64_t);
    struct record record;
    if (!record_begin(&record, JOURNAL_FOOTPRINT, command->event.notes.number, 1 + count, 0))
        return;
    record_number(&record, footprint->stream_count);
    for (size_t i = 0; i < count; i++)
        record_number(&record, ((const uint64_t *)footprint)[i]);
    record_end(&record);
}

static void sample_launch(struct arena *arena, void *state) {
    struct pe_command *command = state;
    const struct sample_notes *notes = &command->event.notes.sample;
    const struct kernel_signature *signature = notes->slice->signature;
    const struct kernel_launch *launch = &command->launch.kernel;
    struct dry_buffer *buffers = arena_array(arena, signature->parameter_count, sizeof *buffers);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const char *address;
        if (signature->parameters[i].kind != PARAMETER_BUFFER)
            continue;
        memcpy(&address, (const char *)launch->arguments + signature->parameters[i].offset,
               sizeof address);
        buffers[i] = buffer_at(&command->event, address);
    }
    struct dry_launch dry = {notes->slice, launch, buffers, notes->local_memory_size};
    uint64_t steps = STEPS_FOR_SAMPLE;
    write_footprint(command, take_footprint(arena, &dry, &command->launch, &steps));
    notes->slice->history.spent += steps;
}

/* Choosing */

static void refer_to(const struct pe_command *command, uint64_t sampled, bool is_alike) {
    struct record record;
    if (!record_begin(&record, JOURNAL_LIKENESS, command->event.notes.number, 2, 0))
        return;
    record_reference(&record, sampled);
    record_number(&record, is_alike);
    record_end(&record);
}

static void find_footprint(struct pe_command *command) {
    const struct sample_notes *notes = &command->event.notes.sample;
    struct sample_history *history = &notes->slice->history;
    atomic_uint_fast64_t *place = &history->known[notes->key % REMEMBERED_SAMPLES];
    uint64_t known = *place, latest = history->latest;
    bool is_known = (known ^ notes->key) <= NUMBER_BITS && journal_knows(known & NUMBER_BITS);
    if (is_known && !notes->slice->reads_buffers) {
        refer_to(command, known & NUMBER_BITS, true);
        return;
    }
    const uint64_t *size = command->launch.kernel.local_size;
    uint64_t launches = ++history->launches;
    history->earned += command->launch.group_count * size[0] * size[1] * size[2] / ITEMS_FOR_STEP;
    if (journal_knows(latest) && launches < history->next_sampled &&
        history->spent > OPENING_BUDGET + history->earned) {
        refer_to(command, is_known ? known & NUMBER_BITS : latest, false);
        return;
    }
    history->next_sampled = launches > 1 ? 4 * launches : 2;
    /* One that runs out of memory leaves no footprint, and would do so again. */
    if (run_job(sample_launch, command, NULL, NULL) != JOB_DONE)
        history->spent += OPENING_BUDGET;
    history->latest = command->event.notes.number;
    *place = (notes->key & ~NUMBER_BITS) | (command->event.notes.number & NUMBER_BITS);
}

void ensure_sample(struct pe_command *command) {
    atomic_int *state = &command->event.notes.sample.state;
    if (!command->event.notes.sample.slice || *state == SAMPLED)
        return;
    int seen = NOT_SAMPLED;
    if (atomic_compare_exchange_strong(state, &seen, BEING_SAMPLED)) {
        find_footprint(command);
        if (atomic_exchange(state, SAMPLED) == AWAITED)
            thread_wake(state);
    }
    for (seen = BEING_SAMPLED;
         atomic_compare_exchange_strong(state, &seen, AWAITED) || seen == AWAITED;
         seen = BEING_SAMPLED)
        thread_sleep_on(state, AWAITED);
}
