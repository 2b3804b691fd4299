# What the scripts here share. Each starts with an empty SCRATCH folder.
cmake_minimum_required(VERSION 3.18)
file(REMOVE_RECURSE ${SCRATCH})
file(MAKE_DIRECTORY ${SCRATCH})

set(ENV{MANYCL_CACHE_DIR} ${SCRATCH}/cache)
set(ENV{OCL_ICD_VENDORS} ${SCRATCH}/none.icd)
unset(ENV{DESTDIR})
if(SANITIZE)
  set(flags -fsanitize=${SANITIZE})
endif()

# The command must succeed and print something that matches `pattern`. Sets `output`.
function(expect pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH} RESULT_VARIABLE failed
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(failed OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected '${pattern}' from ${ARGN}, which gave ${failed}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(configure_consumer)
  expect("Generating done" ${CMAKE_COMMAND} -S ${SOURCE}/tests/install/consumer -B consumer
         -G ${GENERATOR} -DCMAKE_C_COMPILER=${COMPILER} -DCMAKE_C_FLAGS=${flags} ${ARGN})
endfunction()
