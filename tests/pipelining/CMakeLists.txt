add_executable(test_pipelining pipelining.c)
target_link_libraries(test_pipelining PRIVATE manycl_test_support)

foreach(case results order event failure overlap refusals)
  add_test(NAME pipelining/${case} COMMAND test_pipelining ${case})
  set_tests_properties(pipelining/${case} PROPERTIES LABELS pipelining TIMEOUT 120
    ENVIRONMENT "MANYCL_LOG=1;MANYCL_TIER=tcc")
endforeach()
