/* How the manycl command reaches the library's compiler, and so needs no copy of its own.
 *
 * clGetExtensionFunctionAddress(TOOL_CALLS_NAME) gives the table. It is no public interface: the
 * name holds the version, so that a command finds only the library that was built with it. */
#ifndef MANYCL_RUNTIME_TOOL_CALLS_H
#define MANYCL_RUNTIME_TOOL_CALLS_H

#include "common/settings.h"
#include "compiler/backend/machine_code.h"
#include "compiler/jit/describe.h"
#include "runtime/target.h"

#define TOOL_CALLS_NAME "manycl_tool_calls_" MANYCL_VERSION

#define FOR_EACH_TOOL_CALL(CALL)                                                                   \
    CALL(settings_get)                                                                             \
    CALL(program_build)                                                                            \
    CALL(program_release)                                                                          \
    CALL(program_binary_size)                                                                      \
    CALL(program_save)                                                                             \
    CALL(program_kernel_count)                                                                     \
    CALL(describe_kernel)                                                                          \
    CALL(program_kernel)                                                                           \
    CALL(load_device_profiles)                                                                     \
    CALL(target_of_profile)                                                                        \
    CALL(target_build_request)                                                                     \
    CALL(find_memory_need)                                                                         \
    CALL(largest_fitting_group)                                                                    \
    CALL(jit_options)                                                                              \
    CALL(find_system_compiler)

struct tool_calls {
#define DECLARE(name) __typeof__(name) *(name);
    FOR_EACH_TOOL_CALL(DECLARE)
#undef DECLARE
};

extern const struct tool_calls tool_calls;

#endif
