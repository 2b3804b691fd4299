# Plain OpenCL programs, linked to the system's ICD loader.
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)

add_library(manycl_sample STATIC sample.c divided.c modelled.c pipelined.c swept.c)
target_link_libraries(manycl_sample PUBLIC manycl_headers ${OPENCL_LOADER} m)
file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_LIBEXECDIR}/manycl ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(manycl_sample PRIVATE INSTALLED_WAY_TO_COMMAND="${way}")

set(samples pipeline_test linearsearch blackScholes histogram_in_c task_mix)
list(APPEND samples split_matrix split_interpolation split_integration split_sort nearest_neighbour)
list(APPEND samples himeno k_nearest convolution shortest_paths)
foreach(name ${samples})
  add_executable(${name} ${name}.c)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
    manycl_embed(${name} ${name}_source ${name}.cl)
  endif()
  target_link_libraries(${name} PRIVATE manycl_sample)
endforeach()
