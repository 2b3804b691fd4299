add_subdirectory(host)

file(GLOB sources CONFIGURE_DEPENDS *.c threads/*.c riscv/*.c)
add_library(manycl_coreemu STATIC ${sources})
target_link_libraries(manycl_coreemu PUBLIC manycl_host)
