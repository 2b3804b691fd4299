add_executable(test_pipelining pipelining.c)
target_link_libraries(test_pipelining PRIVATE manycl_test_support)

foreach(case results order event failure overlap refusals)
  add_test(NAME pipelining/${case} COMMAND test_pipelining ${case})
  set_tests_properties(pipelining/${case} PROPERTIES LABELS pipelining TIMEOUT 120
    ENVIRONMENT "MANYCL_LOG=1;MANYCL_TIER=tcc")
endforeach()

add_test(NAME pipelining/himeno COMMAND himeno --rounds 1 --size 13)
add_test(NAME pipelining/k_nearest COMMAND k_nearest --rounds 1 --size 5003)
set_tests_properties(pipelining/himeno pipelining/k_nearest PROPERTIES LABELS pipelining TIMEOUT 120
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/manycl.icd;MANYCL_TIER=tcc"
  FAIL_REGULAR_EXPRESSION "no modelled time")
