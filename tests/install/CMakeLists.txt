if(CMAKE_CROSSCOMPILING OR NOT MANYCL_INSTALL)
  return()
endif()

foreach(script Installed Subproject)
  string(TOLOWER ${script} name)
  add_test(NAME install/${name} COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
           -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}
           -DCOMPILER=${CMAKE_C_COMPILER} -DGENERATOR=${CMAKE_GENERATOR}
           -DSANITIZE=${MANYCL_SANITIZE} -DOPTIMISED=$<NOT:$<CONFIG:Debug>>
           -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
           -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
  set_tests_properties(install/${name} PROPERTIES TIMEOUT 300)
endforeach()

# Only so that the compiler's warnings and the linter reach it.
add_library(test_install_consumer OBJECT consumer/consumer.c)
target_link_libraries(test_install_consumer PRIVATE manycl_headers)
