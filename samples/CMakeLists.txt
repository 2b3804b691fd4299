# Plain OpenCL programs, linked to the system's ICD loader.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)

add_library(manycl_sample STATIC sample.c)
target_include_directories(manycl_sample SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(manycl_sample PUBLIC ${OPENCL_LOADER} m)

foreach(name pipeline_test linearsearch blackScholes)
  add_executable(${name} ${name}.c)
  manycl_embed(${name} ${name}_source ${name}.cl)
  target_link_libraries(${name} PRIVATE manycl_sample)
endforeach()
