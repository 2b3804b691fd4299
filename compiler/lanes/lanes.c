#include "compiler/lanes/lanes.h"

extern const struct lane_library lanes_portable, lanes_avx2;

const struct lane_library *lane_library_find(enum isa_setting isa) {
#ifdef HAS_AVX2
    if ((isa == ISA_AUTO || isa == ISA_AVX2) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return &lanes_avx2;
#endif
    return isa == ISA_AUTO || isa == ISA_PORTABLE ? &lanes_portable : NULL;
}
