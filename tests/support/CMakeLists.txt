# Test programs link straight to our libOpenCL.so.1, so that bad handles reach the runtime.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
manycl_folder_library(manycl_test_support manycl_opencl Threads::Threads m)
target_include_directories(manycl_test_support SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
