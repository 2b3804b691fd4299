# Each test records a case of the guest, in a folder of its own, and reads the file back.
add_executable(test_recording_guest guest.c)
target_link_libraries(test_recording_guest PRIVATE manycl_test_support)
manycl_embed(test_recording_guest guest_source guest.cl)

add_executable(test_recording recording.c counts.c sources.c files.c ../tools/shell.c)
target_link_libraries(test_recording PRIVATE manycl_recording manycl_test_support)

foreach(case counts same_counts ordering devices endings processes forks failures size trace
             page page_in_real_time sources version_1 version_2 bad_files)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${case} files")
  file(MAKE_DIRECTORY ${folder})
  add_test(NAME recording/${case} COMMAND test_recording ${case} WORKING_DIRECTORY ${folder})
  set(environment BUILD=${PROJECT_BINARY_DIR} SOURCE=${CMAKE_CURRENT_SOURCE_DIR} MANYCL_TIER=tcc
                  MANYCL_CACHE_DIR=${folder}/cache)
  set_tests_properties(recording/${case} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()
manycl_never_sanitize(recording/forks)

add_executable(test_recording_caches caches.c ../tools/shell.c)
target_link_libraries(test_recording_caches PRIVATE manycl_recording manycl_test_support)
manycl_embed(test_recording_caches pattern_source patterns.def)
set(folder "${CMAKE_CURRENT_BINARY_DIR}/caches files")
file(MAKE_DIRECTORY ${folder})
add_test(NAME recording/caches COMMAND test_recording_caches WORKING_DIRECTORY ${folder})
set(environment BUILD=${PROJECT_BINARY_DIR} MANYCL_TIER=tcc MANYCL_CACHE_DIR=${folder}/cache)
set_tests_properties(recording/caches PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
