file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(manycl_frontend STATIC ${sources})
target_link_libraries(manycl_frontend PUBLIC manycl_builtins manycl_ir manycl_common m)
