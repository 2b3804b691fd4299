# Each kernel in broken/ has a fault that checked mode must report, and none in sound/ has.
include(../kernels/harness/KernelTest.cmake)
add_executable(run_checked_case run_checked_case.c)
target_link_libraries(run_checked_case PRIVATE kernel_harness)

function(checked_case name file tier)
  manycl_kernel_test(checking/${name} run_checked_case ${CMAKE_CURRENT_SOURCE_DIR}/${file}
                     MANYCL_TIER=${tier})
endfunction()

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  checked_case(${name} ${case} tcc)
endforeach()

# Both tiers print the same instrumented IR, so a few are enough for the slower one.
foreach(name global-search-without-end private-array-past-end unwritten-reaches-global)
  checked_case(optimised/${name} broken/${name}.cl cc)
endforeach()

# Runs `program`.c. Settings for its environment may follow.
function(checking_test name program)
  if(NOT TARGET test_checking_${program})
    add_executable(test_checking_${program} ${program}.c)
    target_link_libraries(test_checking_${program} PRIVATE manycl_test_support)
  endif()
  add_test(NAME checking/${name} COMMAND test_checking_${program})
  set_tests_properties(checking/${name} PROPERTIES TIMEOUT 120
    ENVIRONMENT "MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

checking_test(commands commands MANYCL_TIER=tcc)
checking_test(levels levels MANYCL_TIER=tcc MANYCL_CHECK=all=warn,alignment=off,unwritten=error)
set(limit MANYCL_TIMEOUT=0.02)
checking_test(timeouts/scalar timeouts ${limit} MANYCL_TIER=tcc MANYCL_COALESCE=off)
checking_test(timeouts/lanes timeouts ${limit} MANYCL_TIER=tcc MANYCL_COALESCE=16)
checking_test(timeouts/optimised timeouts ${limit} MANYCL_TIER=cc)
checking_test(timeouts/checked timeouts ${limit} MANYCL_TIER=tcc MANYCL_CHECK=1)

manycl_kernel_test(checking/command ${CMAKE_COMMAND} -DMANYCL=$<TARGET_FILE:manycl_command>
                   -DRUN_CASE=$<TARGET_FILE:run_kernel_case> -DBENCH=$<TARGET_FILE:manycl-bench>
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/Command.cmake)

# No sample has a fault. These use several queues, devices or parts at once.
function(checked_sample sample)
  manycl_kernel_test(checking/samples/${sample} ${CMAKE_COMMAND} -E env MANYCL_TIER=tcc
                     $<TARGET_FILE:manycl_command> run --check $<TARGET_FILE:${sample}> ${ARGN})
endfunction()

checked_sample(pipeline_test --size 48 --matrices 3)
checked_sample(linearsearch --size 100003 --key 77)
checked_sample(task_mix --size 100)
checked_sample(split_interpolation --size 10000 --rounds 1)
checked_sample(himeno --size 13 --rounds 1)
checked_sample(convolution --size 45 --sets 21 --rounds 1)
