/* Compiles a variant for one tier, and tells the log how it went. */
#include "compiler/jit/variant.h"

#include "common/hash.h"
#include "common/log.h"
#include "compiler/backend/object_file.h"
#include "compiler/jit/disk_cache.h"

#include <stdlib.h>
#include <string.h>

/* Known before any code is generated, so that a miss costs next to nothing. */
static struct cache_entry cache_entry_of(const struct kernel_variant *variant) {
    const struct prepared_kernel *prepared = variant->prepared;
    const char *target = prepared->options->target->name;
    uint64_t hash = hash_bytes(ir_hash(prepared->ir), MANYCL_VERSION, sizeof MANYCL_VERSION);
    hash = hash_bytes(hash + (prepared->context.conditions & ~(unsigned)IF_CHANGED), target, strlen(target));
    hash = hash_bytes(hash, &variant->mapping.geometries[DIALECT_CC], sizeof(struct geometry));
    return (struct cache_entry){prepared->options->cache_folder, hash};
}

static void publish(struct arena *arena, struct kernel_variant *variant, enum dialect dialect) {
    const struct prepared_kernel *prepared = variant->prepared;
    log_explain("kernel %s is %s (%s, compiled by %s)", prepared->ir->signature->name,
                explain_width(arena, &variant->mapping, dialect, &prepared->summary),
                prepared->options->target->name, dialect_name(dialect));
    atomic_store_explicit(&variant->best, &variant->machine_code[dialect].code, memory_order_release);
}

static void use_tcc(struct arena *arena, void *state) {
    struct kernel_variant *variant = state;
    char problem[PROBLEM_SIZE];
    struct generated_code generated =
        generate_code(arena, variant->prepared, &variant->mapping.geometries[DIALECT_TCC], DIALECT_TCC);
    if (!compile_with_tcc(&generated, &variant->machine_code[DIALECT_TCC], problem))
        arena_refuse(arena, "%s", problem);
    publish(arena, variant, DIALECT_TCC);
}

static void use_system_compiler(struct arena *arena, struct kernel_variant *variant, bool may_compile) {
    const struct jit_options *options = variant->prepared->options;
    struct machine_code *result = &variant->machine_code[DIALECT_CC];
    char problem[PROBLEM_SIZE] = "";
    struct generated_code generated =
        generate_code(arena, variant->prepared, &variant->mapping.geometries[DIALECT_CC], DIALECT_CC);
    struct cache_entry entry = cache_entry_of(variant);
    struct bytes key = describe_compilation(arena, &generated, options->target);
    struct bytes object = disk_cache_load(entry, key);
    bool is_loaded = object.data && load_object_file(object, &generated, result, problem);
    if (!is_loaded && may_compile) {
        free(object.data);
        object = compile_with_system(&generated, options->target, options->search_path, problem);
        is_loaded = object.data && load_object_file(object, &generated, result, problem);
        if (is_loaded)
            disk_cache_store(entry, key, object);
    }
    free(object.data);
    if (!is_loaded)
        arena_refuse(arena, "%s", problem);
    publish(arena, variant, DIALECT_CC);
}

static void load_cached(struct arena *arena, void *variant) {
    use_system_compiler(arena, variant, false);
}

static void load_or_compile(struct arena *arena, void *variant) {
    use_system_compiler(arena, variant, true);
}

void optimise_variant(struct kernel_variant *variant) {
    char problem[PROBLEM_SIZE];
    if (run_job(load_or_compile, variant, NULL, problem) != JOB_DONE)
        log_explain("kernel %s is not optimised: %s", variant->prepared->ir->signature->name, problem);
}

enum job_status compile_first_code(struct kernel_variant *variant, char problem[PROBLEM_SIZE]) {
    enum tier_setting tier = variant->prepared->options->tier;
    if (tier == TIER_AUTO && variant->prepared->ir->signature->is_debugged)
        tier = TIER_CC;
    if (tier == TIER_CC)
        optimise_variant(variant);
    else if (tier == TIER_AUTO && disk_cache_has(cache_entry_of(variant)))
        run_job(load_cached, variant, NULL, NULL);
    variant->is_settled = variant->best || tier != TIER_AUTO;
    return variant->best ? JOB_DONE : run_job(use_tcc, variant, NULL, problem);
}
