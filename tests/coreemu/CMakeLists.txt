add_executable(test_coreemu array.c)
target_link_libraries(test_coreemu PRIVATE manycl_coreemu)
add_test(NAME coreemu/array COMMAND test_coreemu)
set_tests_properties(coreemu/array PROPERTIES TIMEOUT 120
  ENVIRONMENT "ASAN_OPTIONS=allocator_may_return_null=1;TSAN_OPTIONS=allocator_may_return_null=1")
