# What the tests of kernels, of built-ins and of random programs share.
find_library(OPENCL_LOADER OpenCL REQUIRED)
manycl_folder_library(kernel_harness ${OPENCL_LOADER} m)
target_compile_definitions(kernel_harness PUBLIC CL_TARGET_OPENCL_VERSION=120)
