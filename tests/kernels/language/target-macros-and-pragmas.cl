/*!
[config]
kernel_name: k
clc_version_min: 12

[test]
name: checks
dimensions: 1
global_size: 12 0 0
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* What headers shared with a host ask of the preprocessor.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

#define TILE 16
#pragma push_macro("TILE")
#pragma push_macro("UNSET")
#pragma push_macro("INT_MAX")
#undef TILE
#undef INT_MAX
#define TILE 4
#define UNSET
_Pragma("push_macro(\"TILE\")")
#undef TILE
_Pragma("pop_macro(\"TILE\")")
constant int inner_tile = TILE;
#pragma pop_macro("TILE")
#pragma pop_macro("UNSET")
#pragma pop_macro("INT_MAX")

#if defined UNSET || TILE != 16 || INT_MAX != 0x7fffffff
#error pop_macro
#endif
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ || !__LITTLE_ENDIAN__
#error byte order
#endif
#if __OPENCL_C_VERSION__ >= CL_VERSION_2_0 || CL_VERSION_3_0 != 300 || __INCLUDE_LEVEL__ > 1
#error versions
#endif
#if !__has_attribute(packed) || !__has_attribute(__aligned__) || __has_attribute(novel)
#error attributes
#endif
#if !__has_extension(c_static_assert) || __has_feature(novel) || __has_include(<no/such.h>)
#error features
#endif

void meet(cl_mem_fence_flags flags) { barrier(flags); }

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    meet(CLK_LOCAL_MEM_FENCE);
    CHECK(inner_tile == 4);
    CHECK(__SIZEOF_POINTER__ == sizeof out && __POINTER_WIDTH__ == __CHAR_BIT__ * sizeof out);
    CHECK(__LP64__ && __SIZEOF_SIZE_T__ == sizeof(size_t) && __SIZE_MAX__ == (size_t)-1);
    CHECK(__SIZEOF_SHORT__ == 2 && __SIZEOF_INT__ == 4 && __SIZEOF_LONG__ == 8);
    CHECK(__INT_MAX__ == INT_MAX && __LONG_MAX__ == LONG_MAX && __SCHAR_MAX__ == 127);
    CHECK(__UINT32_MAX__ + 1 == 0 && __UINT16_MAX__ + 1 == 65536 && __INT_LEAST16_MAX__ == 32767);
    CHECK((__UINT8_TYPE__)-1 == 255 && (__INT8_TYPE__)-1 < 0 && sizeof(__INTPTR_TYPE__) == sizeof out);
    CHECK(__FLT_MANT_DIG__ == 24 && as_int(__FLT_DENORM_MIN__) == 1 && __DBL_MAX_EXP__ == 1024);

    float a = 1 + 0x1p-12f * one, rounded = 1 + 0x1p-11f;
    {
#pragma clang fp reassociate(off) contract(off)
        CHECK(a * a - rounded == 0);
    }
    out[id] = failed;
}
