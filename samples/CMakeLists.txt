# Plain OpenCL programs, linked to the system's ICD loader.
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1 REQUIRED)

add_library(manycl_sample STATIC support/sample.c support/modelled.c splitting/divided.c
            pipelining/pipelined.c sweeps/swept.c)
target_link_libraries(manycl_sample PUBLIC manycl_headers ${OPENCL_LOADER} m)
file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_LIBEXECDIR}/manycl ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(manycl_sample PRIVATE INSTALLED_WAY_TO_COMMAND="${way}")

set(paths pipeline_test linearsearch blackScholes task_mix languages/histogram_in_c
    splitting/split_matrix splitting/split_interpolation splitting/split_integration
    splitting/split_sort splitting/nearest_neighbour
    pipelining/himeno pipelining/k_nearest sweeps/convolution sweeps/shortest_paths
    real_time/robot)
foreach(path ${paths})
  get_filename_component(name ${path} NAME)
  list(APPEND samples ${name})
  add_executable(${name} ${path}.c)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${path}.cl)
    manycl_embed(${name} ${name}_source ${path}.cl)
  endif()
  target_link_libraries(${name} PRIVATE manycl_sample)
endforeach()
