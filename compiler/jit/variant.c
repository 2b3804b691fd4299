/* Compiles a variant's candidates, or finds them in the disk cache. */
#include "compiler/jit/variant.h"

#include "common/hash.h"
#include "common/log.h"
#include "compiler/jit/disk_cache.h"

#include <stdlib.h>
#include <string.h>

static struct cache_entry code_entry(const struct kernel_variant *variant) {
    return (struct cache_entry){
        variant->prepared->options->cache_folder,
        hash_bytes(variant->prepared->name, &variant->optimised.geometry, sizeof(struct geometry))};
}

static struct cache_entry experience_entry(const struct kernel_variant *variant) {
    return (struct cache_entry){
        variant->prepared->options->cache_folder,
        hash_bytes(variant->prepared->name, &variant->mapping, MAPPING_CODE_SIZE)};
}

static const struct bytes experience_key = {(char[]){"experience"}, sizeof "experience"};

struct experience load_experience(const struct kernel_variant *variant) {
    struct experience experience = {0};
    struct bytes stored = disk_cache_load(experience_entry(variant), experience_key);
    if (stored.size == sizeof experience)
        memcpy(&experience, stored.data, sizeof experience);
    free(stored.data);
    return experience;
}

void save_experience(const struct kernel_variant *variant) {
    struct experience experience = variant->experience;
    disk_cache_write(experience_entry(variant), experience_key,
                     (struct bytes){(char *)&experience, sizeof experience});
    disk_cache_trim(experience_entry(variant));
}

struct attempt {
    const struct kernel_variant *variant;
    struct candidate *candidate;
    bool may_compile;
};

static void explain(struct arena *arena, const struct attempt *attempt) {
    const struct kernel_variant *variant = attempt->variant;
    const struct candidate *candidate = attempt->candidate;
    const struct prepared_kernel *prepared = variant->prepared;
    const struct target *target = prepared->options->target;
    log_explain("kernel %s is %s (%s, compiled by %s)", prepared->ir->signature->name,
                explain_width(arena, &candidate->geometry,
                              variant->mapping.declined[candidate->dialect], &prepared->summary),
                target->name, compiler_name(target, candidate->dialect));
}

static void use_tcc(struct arena *arena, void *state) {
    const struct attempt *attempt = state;
    struct candidate *candidate = attempt->candidate;
    char problem[PROBLEM_SIZE];
    struct generated_code generated =
        generate_code(arena, attempt->variant->prepared, &candidate->geometry, DIALECT_TCC);
    if (!compile_with_tcc(&generated, &candidate->machine_code, problem))
        arena_refuse(arena, "%s", problem);
    if (!attempt->variant->running)
        explain(arena, attempt);
}

enum job_status compile_first_tier(const struct kernel_variant *variant,
                                   struct candidate *candidate, char problem[PROBLEM_SIZE]) {
    return run_job(use_tcc, &(struct attempt){variant, candidate, true}, NULL, problem);
}

struct deposit {
    struct cache_entry entry;
    struct bytes key;
};

static void deposit_object(void *state, struct bytes object) {
    const struct deposit *deposit = state;
    disk_cache_write(deposit->entry, deposit->key, object);
}

static void use_system_compiler(struct arena *arena, void *state) {
    const struct attempt *attempt = state;
    const struct prepared_kernel *prepared = attempt->variant->prepared;
    const struct jit_options *options = prepared->options;
    struct machine_code *result = &attempt->candidate->machine_code;
    char problem[PROBLEM_SIZE] = "";
    struct generated_code generated =
        generate_code(arena, prepared, &attempt->candidate->geometry, DIALECT_CC);
    struct cache_entry entry = code_entry(attempt->variant);
    struct bytes key = describe_compilation(arena, &generated, options->target);
    struct bytes object = disk_cache_load(entry, key);
    bool is_loaded = load_compiled(object, &generated, options->target, result, problem);
    if (!is_loaded && attempt->may_compile) {
        free(object.data);
        object = compile_with_system(
            &generated, options->target, options->search_path,
            (struct receiver){deposit_object, &(struct deposit){entry, key}}, problem);
        is_loaded = load_compiled(object, &generated, options->target, result, problem);
        disk_cache_trim(entry);
    }
    free(object.data);
    if (!is_loaded)
        arena_refuse(arena, "%s", problem);
    explain(arena, attempt);
}

bool load_optimised(struct kernel_variant *variant) {
    struct attempt attempt = {variant, &variant->optimised, false};
    return disk_cache_has(code_entry(variant)) &&
           run_job(use_system_compiler, &attempt, NULL, NULL) == JOB_DONE;
}

enum job_status compile_now(struct kernel_variant *variant, char problem[PROBLEM_SIZE]) {
    return run_job(use_system_compiler, &(struct attempt){variant, &variant->optimised, true}, NULL,
                   problem);
}

bool compile_optimised(struct kernel_variant *variant) {
    char problem[PROBLEM_SIZE];
    if (compile_now(variant, problem) == JOB_DONE)
        return true;
    log_explain("kernel %s is not optimised: %s", variant->prepared->ir->signature->name, problem);
    return false;
}

static void release_code(struct machine_code *code) {
    if (code->release)
        code->release(code);
}

void destroy_variant(struct kernel_variant *variant) {
    release_code(&variant->optimised.machine_code);
    for (size_t i = 0; i < variant->first_tier_count; i++)
        release_code(&variant->first_tier[i].machine_code);
    free(variant);
}
