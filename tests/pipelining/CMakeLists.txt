add_executable(test_pipelining pipelining.c)
target_link_libraries(test_pipelining PRIVATE manycl_test_support)

foreach(case results order event failure stopped overlap refusals)
  add_test(NAME pipelining/${case} COMMAND test_pipelining ${case})
  set_tests_properties(pipelining/${case} PROPERTIES LABELS pipelining TIMEOUT 120
    ENVIRONMENT "MANYCL_LOG=1;MANYCL_TIER=tcc")
endforeach()
set_property(TEST pipelining/stopped APPEND PROPERTY ENVIRONMENT MANYCL_TIMEOUT=0.1)

# Checked mode finds no fault in a launch that is cut into chunks.
add_test(NAME pipelining/checked COMMAND manycl_command run --check --
         $<TARGET_FILE:himeno> --size 8 --only 2)
set_tests_properties(pipelining/checked PROPERTIES LABELS pipelining TIMEOUT 120
  ENVIRONMENT MANYCL_TIER=tcc)

add_test(NAME pipelining/himeno COMMAND himeno --rounds 1 --size 13)
add_test(NAME pipelining/k_nearest COMMAND k_nearest --rounds 1 --size 65536)
set_tests_properties(pipelining/himeno pipelining/k_nearest PROPERTIES LABELS pipelining TIMEOUT 120
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR};MANYCL_TIER=tcc"
  FAIL_REGULAR_EXPRESSION "no modelled time|FAILED")
# Modelled times are the same on every run. Both orders gain where a DMA engine does the copying.
set(gain " +[0-9]+ \\(1\\.(0[2-9]|[1-9][0-9])\\)")
set_tests_properties(pipelining/k_nearest PROPERTIES
  PASS_REGULAR_EXPRESSION "accelerator profile, cycles +[0-9]+${gain}${gain}.*PASSED")
