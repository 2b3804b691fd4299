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
