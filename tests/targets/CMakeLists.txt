# Profiles' limits on the live device, and code for 32-bit pointers. tests/riscv runs some again.
add_executable(test_targets_limits limits.c)
add_executable(test_targets_memory memory.c)
foreach(program limits memory)
  target_link_libraries(test_targets_${program} PRIVATE manycl_test_support)
endforeach()

function(target_test name program argument)
  add_test(NAME targets/${name} COMMAND test_targets_${program} ${argument})
  set_tests_properties(targets/${name} PROPERTIES TIMEOUT 120
    ENVIRONMENT "MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;MANYCL_LOG=1;${ARGN}")
endfunction()

foreach(case queries language buffers kernels mixed_context)
  target_test(${case} limits ${case})
endforeach()
target_test(memory memory "" MANYCL_PROFILE=riscv32)
target_test(memory/width_1 memory "" MANYCL_PROFILE=riscv32 MANYCL_COALESCE=off)
target_test(memory/checked memory "" MANYCL_PROFILE=riscv32 MANYCL_CHECK=1)

include(../kernels/harness/KernelTest.cmake)
include(Cases.cmake)
foreach(case ${cases_for_32_bits})
  manycl_kernel_test(targets/kernels/${case} run_kernel_case ${case_folder}/${case}.cl
                     "MANYCL_PROFILE=riscv32 MANYCL_COALESCE=off" MANYCL_PROFILE=riscv32)
endforeach()
manycl_kernel_test(targets/random random_kernels --in "MANYCL_PROFILE=riscv32 MANYCL_COALESCE=off"
                   --in MANYCL_PROFILE=riscv32 --in "MANYCL_PROFILE=riscv32 MANYCL_CHECK=1" 101 130)
