include(../kernels/harness/KernelTest.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(random_kernels ${sources})
target_link_libraries(random_kernels PRIVATE kernel_harness)

manycl_kernel_test(random/both_tiers random_kernels 1 5)
manycl_kernel_test(random/first_tier random_kernels --no-cc 6 100)
