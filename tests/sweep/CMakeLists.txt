add_executable(test_sweep sweep.c)
target_link_libraries(test_sweep PRIVATE manycl_test_support)

# Settings for its environment may follow.
function(sweep_test name case)
  add_test(NAME sweep/${name} COMMAND test_sweep ${case})
  set_tests_properties(sweep/${name} PROPERTIES LABELS sweep TIMEOUT 120
    ENVIRONMENT "MANYCL_LOG=1;MANYCL_TIER=tcc;MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

foreach(case counts ranges accesses capture pick obstacles refusals)
  sweep_test(${case} ${case})
endforeach()
foreach(case ranges accesses)
  sweep_test(${case}/width_1 ${case} MANYCL_COALESCE=off)
  sweep_test(${case}/width_16 ${case} MANYCL_COALESCE=16)
endforeach()
sweep_test(ranges/small_pes ranges MANYCL_PROFILE=mixed)
sweep_test(checked checked MANYCL_CHECK=1)
sweep_test(optimised one_kernel MANYCL_TIER=cc)

add_test(NAME sweep/convolution COMMAND convolution --rounds 1 --size 45 --sets 21)
add_test(NAME sweep/shortest_paths COMMAND shortest_paths --rounds 1 --size 100)
set_tests_properties(sweep/convolution sweep/shortest_paths PROPERTIES LABELS sweep TIMEOUT 120
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR};MANYCL_TIER=tcc")
