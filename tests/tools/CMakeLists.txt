foreach(program command saved_files analysis)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${program} files")
  file(MAKE_DIRECTORY ${folder})
  add_executable(test_tools_${program} ${program}.c shell.c)
  target_link_libraries(test_tools_${program} PRIVATE manycl_test_support)
  add_test(NAME tools/${program} COMMAND test_tools_${program} WORKING_DIRECTORY ${folder})
  set_tests_properties(tools/${program} PROPERTIES TIMEOUT 120
    ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};MANYCL_CACHE_DIR=${folder}/cache")
endforeach()
target_link_libraries(test_tools_analysis PRIVATE manycl_recording)

add_executable(test_tools_waiting_program waiting_program.c)
target_link_libraries(test_tools_waiting_program PRIVATE manycl_test_support)
