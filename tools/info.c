/* manycl info: what the platform is here, and whether programs will find it. */
#include "common/must_have.h"
#include "tools/command.h"
#include "tools/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 64, LONGEST_NAME = 256 };

#define LABEL "%-17s"

static const char *type_name(cl_device_type type) {
    switch (type) {
    case CL_DEVICE_TYPE_ACCELERATOR: return "accelerator";
    case CL_DEVICE_TYPE_CPU: return "CPU";
    case CL_DEVICE_TYPE_GPU: return "GPU";
    default: return "any type";
    }
}

static void print_device(const cl_icd_dispatch *opencl, cl_device_id device, cl_uint number) {
    char label[32];
    cl_device_type type = 0;
    cl_uint pe_count = 0;
    cl_ulong local_size = 0;
    opencl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    opencl->clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof pe_count, &pe_count, NULL);
    opencl->clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_size, &local_size, NULL);
    snprintf(label, sizeof label, "Device %u", number);
    printf(LABEL "%s, %u PE%s, %u KB of local memory for each\n", label, type_name(type), pe_count,
           pe_count == 1 ? "" : "s", (unsigned)(local_size >> 10));
}

static void print_platform(const struct library *library) {
    const cl_icd_dispatch *opencl = library->opencl;
    char version[LONGEST_NAME] = "";
    opencl->clGetPlatformInfo(library->platform, CL_PLATFORM_VERSION, sizeof version, version,
                              NULL);
    printf(LABEL "%s\n", "Platform", version);
    printf(LABEL "%s\n", "Library", library->driver_path);
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    opencl->clGetDeviceIDs(library->platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
    for (cl_uint i = 0; i < count; i++)
        print_device(opencl, devices[i], i);
}

static void try_tier(const struct tool_calls *calls, const struct jit_options *options,
                     struct program *program, bool optimises) {
    enum description what = optimises ? DESCRIBE_CC_FAILURE : DESCRIBE_TCC_FAILURE;
    char *problem =
        must_have(program ? calls->describe_kernel(program, 0, options, NULL, what) : NULL);
    bool is_cross = options->target->toolchain;
    const char *label = is_cross ? "Cross compiler" : optimises ? "System compiler" : "libtcc";
    if (!*problem)
        printf(LABEL "compiled and loaded a test kernel\n", label);
    else
        printf(LABEL "FAILED on a test kernel, so %s: %s\n", label,
               optimises && !is_cross ? "kernels stay on libtcc" : "launches will fail", problem);
    free(problem);
}

static void try_tiers(const struct tool_calls *calls, const struct device_target *target,
                      bool optimises) {
    /* It has a mask, a gather and fused arithmetic, which take the compiler's built-ins. */
    static const char source[] = "kernel void test(global float *x, global int *index) {"
                                 "    size_t i = get_global_id(0);"
                                 "    if (index[i] > 0)"
                                 "        x[i] = fma(x[index[i]], sin(x[i]), 1);"
                                 "}";
    const struct jit_options *options = calls->jit_options(target);
    struct build_request request = calls->target_build_request(target);
    request.source = source;
    request.length = strlen(source);
    struct build_result built = calls->program_build(&request);
    if (!options->target->toolchain)
        try_tier(calls, options, built.program, false);
    if (optimises)
        try_tier(calls, options, built.program, true);
    if (built.program)
        calls->program_release(built.program);
    free(built.log);
}

static void print_compiler(const struct tool_calls *calls, struct device_target target) {
    const struct jit_options *options = must_have((void *)calls->jit_options(&target));
    char path[PATH_MAX];
    printf(LABEL "%s\n", "Instruction set", options->target->name);
    enum tier_setting tier = options->tier;
    bool has_compiler = calls->find_system_compiler(options->search_path, path, sizeof path);
    bool is_cross = options->target->toolchain;
    if (is_cross)
        printf(LABEL "the cross compiler before the first launch\n", "Tiers");
    else if (tier == TIER_TCC)
        printf(LABEL "libtcc alone, as MANYCL_TIER asks\n", "Tiers");
    else if (!has_compiler)
        printf(LABEL "libtcc alone; a C compiler on PATH would make hot kernels faster\n", "Tiers");
    else if (tier == TIER_CC)
        printf(LABEL "%s before the first launch, as MANYCL_TIER asks\n", "Tiers", path);
    else
        printf(LABEL "libtcc, then %s for hot kernels\n", "Tiers", path);
    try_tiers(calls, &target, is_cross || (has_compiler && tier != TIER_TCC));
    printf(LABEL "%s\n", "Cache",
           options->cache_folder ? options->cache_folder
                                 : "none; MANYCL_CACHE_DIR can name a folder");
}

/* The loader */

static bool is_manycl(cl_platform_id platform) {
    char name[LONGEST_NAME] = "";
    dispatch_of(platform)->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strcmp(name, "ManyCL") == 0;
}

static void print_remedy(const char *remedy, const char *driver_path) {
    printf(LABEL "start programs with 'manycl run', or %s\n", "Remedy", remedy);
    if (driver_path)
        printf(LABEL "mkdir -p /etc/OpenCL/vendors\n" LABEL
                     "echo '%s' >/etc/OpenCL/vendors/manycl.icd\n",
               "", "", driver_path);
}

/* Asks the libOpenCL.so.1 that any program would get. */
static void print_loader(const struct library *library) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    __typeof__(clGetPlatformIDs) *get_platforms = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    Dl_info file;
    if (!get_platforms || !dladdr((void *)get_platforms, &file)) {
        printf(LABEL "none is installed\n", "Loader");
        print_remedy("install one (ocl-icd-libopencl1 on Debian)", NULL);
        return;
    }
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0, place = 0;
    if (get_platforms(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    count = (cl_uint)smaller_of(count, MOST_PLATFORMS);
    while (place < count && !is_manycl(platforms[place]))
        place++;
    if (place < count) {
        printf(LABEL "%s sees %s, as platform %u of %u\n", "Loader", file.dli_fname,
               platforms[place] == library->platform ? "ManyCL" : "ManyCL in another library",
               place + 1, count);
        return;
    }
    printf(LABEL "%s does not see ManyCL\n", "Loader", file.dli_fname);
    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (vendors && *vendors)
        print_remedy("unset OCL_ICD_VENDORS, or make it the folder that holds manycl.icd", NULL);
    else
        print_remedy("register it as root:", library->driver_path);
}

static int show_info(struct command_line *line) {
    if (next_option(line, "-:h", (const struct option[]){HELP_AND_END}) == OPERAND)
        usage_error(line, "unexpected argument '%s'", optarg);
    struct library library;
    if (!library_open(&library))
        return EXIT_FAILURE;
    print_platform(&library);
    print_compiler(library.calls, library_target(&library));
    /* The loader opens other vendors' drivers, which may hang or crash. */
    fflush(stdout);
    print_loader(&library);
    return EXIT_SUCCESS;
}

const struct subcommand info_subcommand = {
    "info",        "Shows the devices, the compiler tiers, and whether the loader sees ManyCL",
    "manycl info", "The MANYCL_ settings in the environment apply, as they would to any program.\n",
    show_info,
};
