# These need QEMU and a cross compiler, so CTest runs them only with `-C riscv`, as
# scripts/test-riscv does. Those under riscv/quick/ are CI's share.
add_executable(test_riscv_harts harts.c)
target_link_libraries(test_riscv_harts PRIVATE manycl_test_support)

function(riscv_test name)
  add_test(NAME riscv/${name} CONFIGURATIONS riscv COMMAND ${ARGN})
  set(environment MANYCL_DRIVER=riscv OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}
                  MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
  set_tests_properties(riscv/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()
set(with ${CMAKE_COMMAND} -E env)

foreach(case rendezvous recall trap time_limit new_code qemu_dies host_dies fork idle)
  riscv_test(quick/${case} test_riscv_harts ${case})
endforeach()
riscv_test(quick/memory ${with} MANYCL_LOG=1 $<TARGET_FILE:test_targets_memory>)
riscv_test(quick/printf ${with} MANYCL_PES=3 $<TARGET_FILE:test_builtin_printf>)

set(pipeline_test_options --size 48 --matrices 3)
set(task_mix_options --size 100)
foreach(sample pipeline_test linearsearch blackScholes task_mix)
  foreach(pes 1 7 64)
    riscv_test(quick/samples/${sample}/${pes} ${sample} --pes ${pes} ${${sample}_options})
  endforeach()
endforeach()

foreach(name maths elementary integers conversions halves)
  riscv_test(builtins/${name} ${with} MANYCL_PES=1 $<TARGET_FILE:test_builtin_${name}>)
endforeach()

# The threads driver with the same profile is the reference.
set(threads "MANYCL_DRIVER=threads MANYCL_PROFILE=riscv32 MANYCL_COALESCE=off")
include(../targets/Cases.cmake)
foreach(case ${cases_for_32_bits})
  riscv_test(kernels/${case} run_kernel_case ${case_folder}/${case}.cl ${threads} MANYCL_PES=3)
endforeach()
riscv_test(quick/random random_kernels --integers --in ${threads} --in MANYCL_PES=3 1 10)
riscv_test(random random_kernels --integers --in ${threads} --in MANYCL_PES=3 11 200)

# A missing package needs none of them to test.
add_test(NAME riscv/missing_package COMMAND test_riscv_harts missing_package)
set_tests_properties(riscv/missing_package PROPERTIES ENVIRONMENT MANYCL_DRIVER=riscv)
