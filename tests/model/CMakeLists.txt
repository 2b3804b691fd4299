add_library(manycl_sketch STATIC sketch.c)
target_link_libraries(manycl_sketch PUBLIC manycl_model)

foreach(name profiles replay memory real_time planner sizing)
  add_executable(test_model_${name} ${name}.c)
  target_link_libraries(test_model_${name} PRIVATE manycl_sketch)
  add_test(NAME model/${name} COMMAND test_model_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(model/${name} PROPERTIES TIMEOUT 300)
endforeach()
