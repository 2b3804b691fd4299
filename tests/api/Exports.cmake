# The driver exports only what the loader needs and the extension calls. The stand-in exports
# those calls and every call of the system's loader, at the same version, and nothing else. Both
# export the two names by which debuggers find kernels.
set(for_debuggers __jit_debug_descriptor __jit_debug_register_code)

function(read_symbols result library which)
  execute_process(COMMAND ${NM} -D ${which} ${library} OUTPUT_VARIABLE text)
  string(REGEX MATCHALL " [B-Z] [^\n]+" symbols "${text}")
  list(TRANSFORM symbols REPLACE "^ . " "")
  list(FILTER symbols EXCLUDE REGEX "^_*(odr_asan|bss_start|edata|end$)")
  list(SORT symbols)
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

read_symbols(driver ${DRIVER} --defined-only)
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../include/CL/cl_ext_manycl.h header)
string(REGEX MATCHALL "cl[A-Z][A-Za-z]+MANYCL" expected "${header}")
list(APPEND expected clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR
     ${for_debuggers})
list(REMOVE_DUPLICATES expected)
list(SORT expected)
if(NOT driver STREQUAL expected)
  message(FATAL_ERROR "the driver exports ${driver}")
endif()

read_symbols(imports ${DRIVER} --undefined-only)
list(FILTER imports INCLUDE REGEX "^cl[A-Z]")
if(imports)
  message(FATAL_ERROR "the driver would call the loader for ${imports}")
endif()

read_symbols(stand_in ${STAND_IN} --defined-only)
read_symbols(missing ${LOADER} --defined-only)
list(FILTER missing INCLUDE REGEX "^cl.*@OPENCL_(1|2|3\\.[01])")
list(REMOVE_ITEM missing ${stand_in})
list(FILTER stand_in EXCLUDE REGEX "^(cl[A-Z]|__jit_debug_(descriptor|register_code)@)")
if(missing OR stand_in)
  message(FATAL_ERROR "the stand-in lacks '${missing}' and leaks '${stand_in}'")
endif()
