# ThreadSanitizer calls these functions before it is ready for them to be replaced.
if(MANYCL_SANITIZE MATCHES "thread")
  return()
endif()

add_library(failure_injection OBJECT injection.c in_turn.c)
target_link_libraries(failure_injection PUBLIC manycl_test_support ${CMAKE_DL_LIBS})
set_source_files_properties(injection.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(test_failures scenarios.c)
target_link_libraries(test_failures PRIVATE failure_injection manycl_coreemu)
add_executable(test_failures_threads threads.c)
target_link_libraries(test_failures_threads PRIVATE failure_injection)

# Settings for the scenario's environment may follow.
function(failure_test name scenario stride)
  add_test(NAME failures/${name} COMMAND test_failures ${scenario} ${stride})
  set_tests_properties(failures/${name} PROPERTIES TIMEOUT 240
    ENVIRONMENT "MANYCL_TIER=tcc;MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

# Most of a first launch's many allocations are libtcc's, and a check for leaks follows each run.
set(launch_stride 1)
if(MANYCL_SANITIZE)
  set(launch_stride 7)
endif()

foreach(scenario objects building linking functions)
  failure_test(${scenario} ${scenario} 1)
endforeach()
failure_test(launching launching ${launch_stride})
failure_test(optimising launching 1 MANYCL_TIER=cc)
# What hwloc holds when it is cut short is lost, once in a process.
failure_test(topology topology 7 LSAN_OPTIONS=detect_leaks=0)

foreach(case stranded given_back)
  add_test(NAME failures/threads/${case} COMMAND test_failures_threads ${case})
  set_tests_properties(failures/threads/${case} PROPERTIES TIMEOUT 60)
endforeach()
