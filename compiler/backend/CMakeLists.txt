include(${PROJECT_SOURCE_DIR}/cmake/Libtcc.cmake)
manycl_folder_library(manycl_backend manycl_passes manycl_lanes manycl_libtcc)
