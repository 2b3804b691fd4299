add_executable(test_stress stress.c storm.c footprint.c)
target_link_libraries(test_stress PRIVATE manycl_test_support ${CMAKE_DL_LIBS})
target_compile_definitions(test_stress PRIVATE DRIVER="$<TARGET_FILE:manycl>")
add_dependencies(test_stress manycl)

function(stress_test name case tier)
  add_test(NAME stress/${name} COMMAND test_stress ${case})
  set_tests_properties(stress/${name} PROPERTIES TIMEOUT 240
    ENVIRONMENT "MANYCL_TIER=${tier};MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

foreach(case graphs commands builds exit dlclose)
  stress_test(${case} ${case} tcc)
endforeach()
foreach(tier tcc cc)
  stress_test(fork/${tier} fork ${tier})
endforeach()
manycl_never_sanitize(stress/dlclose stress/fork/tcc stress/fork/cc)
