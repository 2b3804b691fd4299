add_subdirectory(host)

file(GLOB sources CONFIGURE_DEPENDS *.c threads/*.c riscv/*.c)
add_library(manycl_coreemu STATIC ${sources})
target_link_libraries(manycl_coreemu PUBLIC manycl_host)

# The cross compiler is optional, so what runs on the harts is built in as source.
set(riscv ${CMAKE_CURRENT_SOURCE_DIR}/riscv)
manycl_embed(manycl_coreemu riscv_firmware_text ${riscv}/protocol.h ${riscv}/pe/firmware.c)
manycl_embed(manycl_coreemu riscv_support_text ${riscv}/pe/support.c)
