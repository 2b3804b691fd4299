add_library(tiers_support STATIC workshop.c mixer.c)
target_link_libraries(tiers_support PUBLIC manycl_test_support)
target_compile_definitions(tiers_support PRIVATE REAL_COMPILER="${CMAKE_C_COMPILER}")

# Runs `program`.c once for each case that follows.
function(tier_tests program)
  add_executable(test_tiers_${program} ${program}.c)
  target_link_libraries(test_tiers_${program} PRIVATE tiers_support)
  foreach(case ${ARGN})
    add_test(NAME tiers/${program}/${case} COMMAND test_tiers_${program} ${case})
    set_tests_properties(tiers/${program}/${case} PROPERTIES TIMEOUT 180
                         ENVIRONMENT TSAN_OPTIONS=die_after_fork=0)
  endforeach()
endfunction()

tier_tests(swap same_bits within_a_launch bad_compilers tcc_alone release)
tier_tests(guest children exit fork)
tier_tests(cache reuse crowd damage permissions unwritable bound staleness)
