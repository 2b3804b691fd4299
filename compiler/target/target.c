#include "compiler/target/target.h"

extern const struct target target_portable, target_avx2, target_avx512, target_neon;

const struct target *target_find(enum isa_setting isa) {
#ifdef HAS_AVX512
    /* Only on request: over the benchmark kernels it is slower than AVX2. */
    if (isa == ISA_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        return &target_avx512;
#endif
#ifdef HAS_NEON
    if (isa == ISA_AUTO || isa == ISA_NEON)
        return &target_neon;
#endif
#ifdef HAS_AVX2
    if ((isa == ISA_AUTO || isa == ISA_AVX2) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return &target_avx2;
#endif
    return isa == ISA_AUTO || isa == ISA_PORTABLE ? &target_portable : NULL;
}

void target_from_toolchain(struct target *target, const struct toolchain *toolchain) {
    *target = target_portable;
    target->name = toolchain->instruction_set;
    target->compiler_flags = toolchain->flags;
    target->toolchain = toolchain;
    target->has_fma = toolchain->has_fma;
}
