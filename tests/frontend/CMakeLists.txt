add_library(frontend_support STATIC support.c)
target_link_libraries(frontend_support PUBLIC manycl_compiler)

foreach(name binaries cache host includes linking options pointer_sizes signatures)
  add_executable(test_frontend_${name} ${name}.c)
  target_link_libraries(test_frontend_${name} PRIVATE frontend_support)
  add_test(NAME frontend/${name} COMMAND test_frontend_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# Every file in diagnostics/ is a test. check_diagnostics.c describes the format.
add_executable(check_diagnostics check_diagnostics.c)
target_link_libraries(check_diagnostics PRIVATE frontend_support)
file(GLOB cases CONFIGURE_DEPENDS diagnostics/*.cl)
foreach(case ${cases})
  get_filename_component(name ${case} NAME_WE)
  add_test(NAME frontend/diagnostics/${name} COMMAND check_diagnostics ${case})
endforeach()
