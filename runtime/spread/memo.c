#include "runtime/spread/memo.h"

#include "common/hash.h"
#include "runtime/objects/memory.h"

#include <stdlib.h>
#include <string.h>

struct split_memo {
    uint64_t key;
    unsigned dimension, member_count;
    uint64_t slice_count;
    uint64_t counts[];
};

/* The arguments whose values can change an estimate. */
static argument_set deciding_arguments(const struct kernel_analysis *analysis) {
    argument_set set = analysis ? analysis->control.arguments : 0;
    for (size_t i = 0; analysis && i < analysis->signature->parameter_count; i++)
        set |= analysis->arguments[i].position.arguments;
    return set;
}

static uint64_t hash_arguments(uint64_t hash, const struct split *split) {
    cl_kernel kernel = split->launch.kernel;
    argument_set deciding = deciding_arguments(split->launch.analysis);
    for (size_t i = 0; i < kernel->signature->parameter_count; i++) {
        const struct kernel_parameter *parameter = &kernel->signature->parameters[i];
        cl_mem memory = kernel->arguments[i].memory;
        if (memory)
            hash = hash_word(hash_word(hash, memory->size), memory->flags);
        else if (deciding & argument_bit(i))
            hash = hash_bytes(hash, kernel->argument_block + parameter->offset, parameter->size);
        hash = hash_word(hash, asked_placement(&split->properties, i));
    }
    return hash;
}

static uint64_t key_of(const struct split *split) {
    const struct kernel_launch *whole = &split->launch.whole;
    const struct spread_properties *asked = &split->properties;
    const uint64_t settings[] = {whole->dimensions, asked->rule, asked->has_dimension,
                                 asked->dimension, asked->is_placed};
    uint64_t hash = hash_bytes(0, settings, sizeof settings);
    hash = hash_bytes(hash, whole->global_offset, sizeof whole->global_offset);
    hash = hash_bytes(hash, whole->global_size, sizeof whole->global_size);
    hash = hash_bytes(hash, whole->local_size, sizeof whole->local_size);
    for (unsigned i = 0; i < split->member_count; i++) {
        const struct member *member = &split->members[i];
        hash = hash_word(hash, (uintptr_t)member->device->root);
        hash = hash_bytes(hash, member->pes.words, member->pes.word_count * sizeof(uint64_t));
        hash = hash_word(hash, asked->shares ? asked->shares[i] : 0);
    }
    return hash_arguments(hash, split);
}

/* Should two keys ever be equal by chance, the division is at worst slow. */
static bool fits(const struct split_memo *memo, const struct split *split) {
    return memo->member_count == split->member_count &&
           memo->slice_count == split->launch.whole.group_count[memo->dimension];
}

bool recall_division(struct split *split, uint64_t *counts) {
    uint64_t key = key_of(split);
    objects_lock();
    const struct split_memo *memo = split->launch.kernel->latest_split;
    bool is_known = memo && memo->key == key && fits(memo, split);
    if (is_known) {
        split->dimension = memo->dimension;
        split->slice_count = memo->slice_count;
        memcpy(counts, memo->counts, memo->member_count * sizeof *counts);
    }
    objects_unlock();
    return is_known;
}

void remember_division(const struct split *split, const uint64_t *counts) {
    struct split_memo *memo = malloc(sizeof *memo + split->member_count * sizeof *counts);
    if (!memo)
        return;
    *memo = (struct split_memo){key_of(split), split->dimension, split->member_count,
                                split->slice_count};
    memcpy(memo->counts, counts, split->member_count * sizeof *counts);
    objects_lock();
    struct split_memo *older = split->launch.kernel->latest_split;
    split->launch.kernel->latest_split = memo;
    objects_unlock();
    free(older);
}
