add_test(NAME bench/compares COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:manycl-bench>
         -DICD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/Compares.cmake)
set_tests_properties(bench/compares PROPERTIES TIMEOUT 300)
