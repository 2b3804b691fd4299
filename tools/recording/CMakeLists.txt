# Recordings: making them from the library's journals, and reading them back.
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
manycl_folder_library(manycl_recording manycl_model manycl_common manycl_headers PkgConfig::JANSSON)
