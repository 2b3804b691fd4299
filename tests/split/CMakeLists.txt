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
foreach(case choices images refusals)
  spread_test(placement placement ${case} MANYCL_LOG=1
              MANYCL_PROFILE=${CMAKE_CURRENT_SOURCE_DIR}/small_card.profile,uniform)
endforeach()

add_executable(test_split_modelled modelled.c ../tools/shell.c)
target_link_libraries(test_split_modelled PRIVATE manycl_test_support manycl_recording)
add_dependencies(test_split_modelled manycl_command nearest_neighbour)
set(settings MANYCL_PROFILE=mixed,accelerator,uniform SAMPLES=${PROJECT_SOURCE_DIR}/samples/splitting)
spread_test(split modelled near_best ${settings})
spread_test(split modelled placed_near_best ${settings})
spread_test(placement modelled never_worse ${settings})
spread_test(placement modelled reported ${settings})

# A sample must print its modelled gains, and pass its own checks.
function(spread_sample_test label sample)
  add_test(NAME ${label}/${sample} COMMAND manycl_command run -- $<TARGET_FILE:${sample}> ${ARGN})
  set_tests_properties(${label}/${sample} PROPERTIES LABELS ${label} TIMEOUT 120
    ENVIRONMENT MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
    PASS_REGULAR_EXPRESSION "odelled cycles.*PASSED" FAIL_REGULAR_EXPRESSION "no modelled time")
endfunction()

spread_sample_test(split split_matrix --size 64 --rounds 1)
spread_sample_test(split split_interpolation --size 10000 --rounds 1 --pes 7)
spread_sample_test(split split_integration --size 4096 --rounds 1)
spread_sample_test(split split_sort --size 1000 --rounds 1)
spread_sample_test(placement nearest_neighbour --size 4096)
