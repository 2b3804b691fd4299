manycl_folder_library(manycl_builtins manycl_ir manycl_common m)

file(GLOB library CONFIGURE_DEPENDS library/*.cl)
manycl_embed(manycl_builtins builtin_library ${library})
