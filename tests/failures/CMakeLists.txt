# ThreadSanitizer calls these functions before it is ready for them to be replaced.
if(MANYCL_SANITIZE MATCHES "thread")
  return()
endif()

add_library(failure_injection OBJECT injection.c in_turn.c)
target_link_libraries(failure_injection PUBLIC manycl_test_support ${CMAKE_DL_LIBS})
set_source_files_properties(injection.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(test_failures scenarios.c)
target_link_libraries(test_failures PRIVATE failure_injection manycl_coreemu)
target_compile_definitions(test_failures PRIVATE
                           PROFILE_FILE="${PROJECT_SOURCE_DIR}/tests/model/version-1.profile")
add_executable(test_failures_spreading spreading.c)
target_link_libraries(test_failures_spreading PRIVATE failure_injection)
add_executable(test_failures_threads threads.c)
target_link_libraries(test_failures_threads PRIVATE failure_injection)

# The command that follows gets a stride. Settings for its environment come after SETTINGS.
function(failure_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" SETTINGS)
  add_test(NAME failures/${name} COMMAND ${test_UNPARSED_ARGUMENTS} 50)
  set(cache MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
  set_tests_properties(failures/${name} PROPERTIES TIMEOUT 240
                       ENVIRONMENT "MANYCL_TIER=tcc;${cache};${test_SETTINGS}")
endfunction()

foreach(scenario objects building linking launching functions profiles)
  failure_test(${scenario} test_failures ${scenario})
endforeach()
foreach(scenario split placed pipelined automatic_sweep task_sweep)
  failure_test(${scenario} test_failures_spreading ${scenario})
endforeach()
failure_test(optimising test_failures launching SETTINGS MANYCL_TIER=cc)
failure_test(checking test_failures launching SETTINGS MANYCL_CHECK=1)
failure_test(svm test_failures svm SETTINGS MANYCL_CHECK=1)
failure_test(recording manycl_command record -o recording.json $<TARGET_FILE:test_failures> launching)
# What hwloc holds when it is cut short is lost, once in a process.
failure_test(topology test_failures topology SETTINGS LSAN_OPTIONS=detect_leaks=0)

foreach(case stranded one_thread_serves_all loss_is_reported given_back)
  add_test(NAME failures/threads/${case} COMMAND test_failures_threads ${case})
  set_tests_properties(failures/threads/${case} PROPERTIES TIMEOUT 60
                       ENVIRONMENT MANYCL_TIER=tcc)
endforeach()
