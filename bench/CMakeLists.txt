# The benchmark program: plain OpenCL, linked to the system's ICD loader.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(manycl-bench ${sources})
target_compile_definitions(manycl-bench PRIVATE OWN_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_include_directories(manycl-bench SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(manycl-bench PRIVATE ${OPENCL_LOADER} m)

# For scripts/check-model.
add_executable(many_launches model/many_launches.c probe.c support.c)
target_include_directories(many_launches SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(many_launches PRIVATE ${OPENCL_LOADER})
