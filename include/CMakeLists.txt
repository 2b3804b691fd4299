# Our extension header, and the Khronos headers that it includes.
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)

add_library(manycl_headers INTERFACE)
add_library(ManyCL::Headers ALIAS manycl_headers)
set_target_properties(manycl_headers PROPERTIES EXPORT_NAME Headers)
target_include_directories(manycl_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(manycl_headers SYSTEM INTERFACE $<BUILD_INTERFACE:${OPENCL_INCLUDE_DIR}>)
