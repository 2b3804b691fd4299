add_library(limits_support STATIC support.c)
target_link_libraries(limits_support PUBLIC Threads::Threads)
string(COMPARE NOTEQUAL "${MANYCL_SANITIZE}" "" is_sanitized)
target_compile_definitions(limits_support PRIVATE IS_SANITIZED=${is_sanitized})

foreach(name programs injection)
  add_executable(test_limits_${name} ${name}.c)
  target_link_libraries(test_limits_${name} PRIVATE limits_support frontend_support)
  add_test(NAME limits/${name} COMMAND test_limits_${name})
  set_tests_properties(limits/${name} PROPERTIES TIMEOUT 300)
endforeach()

add_executable(test_limits_kernels kernels.c)
target_link_libraries(test_limits_kernels PRIVATE limits_support manycl_test_support)

function(long_kernel_test case tier)
  add_test(NAME limits/kernels/${case} COMMAND test_limits_kernels ${case})
  set_tests_properties(limits/kernels/${case} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "MANYCL_LOG=1;MANYCL_TIER=${tier};MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

foreach(case straight ladder tangles stack)
  long_kernel_test(${case} tcc)
endforeach()
long_kernel_test(deep tcc MANYCL_COALESCE=16)
# The first two are too long for the optimiser, and must fall back to libtcc.
foreach(case branching barriers private_arrays)
  long_kernel_test(${case} cc)
endforeach()

add_test(NAME limits/documented COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
         -P ${CMAKE_CURRENT_SOURCE_DIR}/Documented.cmake)
