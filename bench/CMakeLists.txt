# The benchmark program: plain OpenCL, linked to the system's ICD loader.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)

add_library(bench_support STATIC probe.c support.c)
target_include_directories(bench_support SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(bench_support PUBLIC ${OPENCL_LOADER})

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(probe|support)\\.c$")
add_executable(manycl-bench ${sources})
target_compile_definitions(manycl-bench PRIVATE OWN_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(manycl-bench PRIVATE bench_support manycl_headers m)

# The long run that docs/model.md and docs/recording.md time.
add_executable(many_launches model/many_launches.c)
target_link_libraries(many_launches PRIVATE bench_support)

# For scripts/compare-programs. OpenCV looks up every call in it, and so needs the loader behind it.
add_library(meter MODULE programs/meter.c programs/same_device.c)
target_include_directories(meter SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(meter PRIVATE ${OPENCL_LOADER} Threads::Threads ${CMAKE_DL_LIBS})
