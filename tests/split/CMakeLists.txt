# Split and placed launches, and the analysis behind both.

# Runs `program`.c with `case` as its argument. Settings for its environment may follow.
function(spread_test label program case)
  add_test(NAME ${label}/${case} COMMAND test_split_${program} ${case})
  set_tests_properties(${label}/${case} PROPERTIES LABELS ${label} TIMEOUT 120 ENVIRONMENT
    "BUILD=${PROJECT_BINARY_DIR};MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

add_executable(test_split_analysis analysis.c)
target_link_libraries(test_split_analysis PRIVATE frontend_support manycl_test_support)
spread_test(split analysis trip_counts)
spread_test(split analysis cut_dimension)
spread_test(placement analysis facts)
spread_test(placement analysis accesses)

add_executable(test_split_calls calls.c)
target_link_libraries(test_split_calls PRIVATE manycl_test_support)
foreach(case whole_range functions rules events refusals)
  spread_test(split calls ${case} MANYCL_LOG=1 MANYCL_PROFILE=mixed,accelerator,uniform)
endforeach()

add_executable(test_split_placement placement.c)
target_link_libraries(test_split_placement PRIVATE manycl_test_support)
foreach(case choices refusals)
  spread_test(placement placement ${case} MANYCL_LOG=1
              MANYCL_PROFILE=${CMAKE_CURRENT_SOURCE_DIR}/small_card.profile,uniform)
endforeach()

add_executable(test_split_search search.c ../tools/shell.c)
target_link_libraries(test_split_search PRIVATE manycl_test_support manycl_recording)
add_dependencies(test_split_search manycl_command)
spread_test(split search near_best MANYCL_PROFILE=mixed,accelerator,uniform
            SAMPLES=${PROJECT_SOURCE_DIR}/samples)
