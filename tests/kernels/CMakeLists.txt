# Every .cl file under this folder is a test. harness/case.h describes the format.
include(harness/KernelTest.cmake)
add_subdirectory(harness)

add_executable(run_kernel_case run_kernel_case.c)
target_link_libraries(run_kernel_case PRIVATE kernel_harness)

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  manycl_kernel_test(kernels/${name} run_kernel_case ${CMAKE_CURRENT_SOURCE_DIR}/${case})
endforeach()
