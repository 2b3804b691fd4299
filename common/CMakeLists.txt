manycl_folder_library(manycl_common Threads::Threads m)
target_sources(manycl_common PRIVATE process/process.c process/c_compiler.c)
