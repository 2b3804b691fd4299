# Test programs link straight to our libOpenCL.so.1, so that bad handles reach the runtime.
manycl_folder_library(manycl_test_support manycl_opencl Threads::Threads m)
