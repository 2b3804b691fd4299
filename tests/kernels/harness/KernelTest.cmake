# Runs a command on this build's platform, through the system's loader.
function(manycl_kernel_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}
                  MANYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()
