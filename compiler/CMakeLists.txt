include(${PROJECT_SOURCE_DIR}/cmake/Libtcc.cmake)
add_subdirectory(target)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/compiler/target/[^/]*$")
add_library(manycl_compiler STATIC ${sources})
target_link_libraries(manycl_compiler PUBLIC manycl_target manycl_libtcc manycl_common m)

file(GLOB library CONFIGURE_DEPENDS builtins/library/*.cl)
manycl_embed(manycl_compiler builtin_library ${library})
