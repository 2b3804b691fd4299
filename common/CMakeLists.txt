manycl_folder_library(manycl_common Threads::Threads m)
