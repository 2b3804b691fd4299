manycl_folder_library(manycl_model manycl_scheduler manycl_common)
foreach(name uniform mixed accelerator epiphany3 riscv32)
  manycl_embed(manycl_model ${name}_profile_text ${PROJECT_SOURCE_DIR}/profiles/${name}.profile)
endforeach()
