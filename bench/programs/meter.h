/* A library to preload into any OpenCL program, in front of the ICD loader. */
#ifndef MANYCL_BENCH_PROGRAMS_METER_H
#define MANYCL_BENCH_PROGRAMS_METER_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_API_ENTRY __attribute__((visibility("default")))

#include <CL/cl.h>
#include <dlfcn.h>

/* The loader's own function. RTLD_NEXT would miss it in a program that opens it later. */
#define REAL(function)                                                                             \
    __extension__({                                                                                \
        static __typeof__(function) *_Atomic real;                                                 \
        if (!real)                                                                                 \
            real = (__typeof__(function) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function);   \
        (__typeof__(function) *)real;                                                              \
    })

#endif
