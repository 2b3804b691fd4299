# find_package(ManyCL) defines:
#   ManyCL::OpenCL   ManyCL's own libOpenCL.so.1 with the headers; needs no ICD loader
#   ManyCL::Headers  CL/cl_ext_manycl.h and the Khronos headers, for use with a loader
#   ManyCL::manycl   the command

find_path(OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT OPENCL_INCLUDE_DIR)
  set(ManyCL_FOUND FALSE)
  set(ManyCL_NOT_FOUND_MESSAGE "ManyCL needs the Khronos headers (opencl-c-headers on Debian).")
elseif(NOT TARGET ManyCL::Headers)
  include(${CMAKE_CURRENT_LIST_DIR}/ManyCLTargets.cmake)
  set_property(TARGET ManyCL::Headers APPEND
               PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${OPENCL_INCLUDE_DIR})
endif()
