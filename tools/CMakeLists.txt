# The manycl command. It opens the library at run time, rather than linking to it.
add_subdirectory(recording)

file(GLOB sources CONFIGURE_DEPENDS *.c analysis/*.c analysis/page/*.c)
add_executable(manycl_command ${sources})
manycl_embed(manycl_command page_style analysis/page/page.css)
manycl_embed(manycl_command page_script analysis/page/timeline.js)
add_executable(ManyCL::manycl ALIAS manycl_command)
set_target_properties(manycl_command PROPERTIES OUTPUT_NAME manycl EXPORT_NAME manycl)
target_link_libraries(manycl_command PRIVATE manycl_recording manycl_headers ${CMAKE_DL_LIBS})
add_dependencies(manycl_command manycl manycl_opencl)

file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(manycl_command PRIVATE INSTALLED_WAY_TO_LIBRARY="${way}")

configure_file(manycl.1.in manycl.1 @ONLY)
