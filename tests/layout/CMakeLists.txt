set(check ${CMAKE_CURRENT_SOURCE_DIR}/Dependencies.cmake)
add_test(NAME layout/dependencies
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${check})

# The same check on a tree with one wrong include shows that it can fail.
set(wrong_tree ${CMAKE_CURRENT_BINARY_DIR}/wrong_tree)
file(WRITE ${wrong_tree}/scheduler/policy.c "#include \"runtime/objects/device.h\"\n")
add_test(NAME layout/wrong_dependency COMMAND ${CMAKE_COMMAND} -DROOT=${wrong_tree} -P ${check})
set_tests_properties(layout/wrong_dependency PROPERTIES
                     PASS_REGULAR_EXPRESSION "scheduler/policy.c includes runtime/objects/device.h")

set(full_tree ${CMAKE_CURRENT_BINARY_DIR}/full_tree)
foreach(number RANGE 32)
  file(WRITE ${full_tree}/model/part${number}.c "")
endforeach()
add_test(NAME layout/full_folder COMMAND ${CMAKE_COMMAND} -DROOT=${full_tree} -P ${check})
set_tests_properties(layout/full_folder PROPERTIES
                     PASS_REGULAR_EXPRESSION "model has 33 source files")

add_test(NAME layout/documents COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
         -P ${CMAKE_CURRENT_SOURCE_DIR}/Documents.cmake)
