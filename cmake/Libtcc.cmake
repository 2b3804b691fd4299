# Defines the target manycl_libtcc.
#
# Debian's libtcc.a is not position-independent: it reaches stdout, stderr and environ as if they
# were in the same executable. It also calls exit when memory runs out. So we link a copy whose
# imports are renamed to hidden ones of ours, in compiler/backend/tcc_imports.c. Its internal
# functions, with names such as `next` and `load`, are made local. Its variables get a section of
# their own, so that they can be reset after a compilation that was cut short.

function(run_or_fail)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Could not prepare libtcc: ${ARGN}")
  endif()
endfunction()

find_path(LIBTCC_INCLUDE_DIR libtcc.h REQUIRED)
find_library(LIBTCC_LIBRARY NAMES libtcc.a tcc REQUIRED)

add_library(manycl_libtcc INTERFACE)
target_include_directories(manycl_libtcc SYSTEM INTERFACE ${LIBTCC_INCLUDE_DIR})

if(LIBTCC_LIBRARY MATCHES "\\.a$")
  set(renames "")
  foreach(symbol stdout stderr environ exit sem_wait sem_post mprotect malloc calloc realloc free)
    list(APPEND renames --redefine-sym ${symbol}=manycl_tcc_${symbol})
  endforeach()
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/libtcc_copy)
  run_or_fail(${CMAKE_LINKER} -r -d --whole-archive ${LIBTCC_LIBRARY} -o ${copy}.o)
  run_or_fail(${CMAKE_OBJCOPY} ${renames} --rename-section .bss=manycl_tcc_variables
              --wildcard --keep-global-symbol=tcc_* ${copy}.o)
  file(REMOVE ${copy}.a)
  run_or_fail(${CMAKE_AR} rcs ${copy}.a ${copy}.o)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${LIBTCC_LIBRARY})
  target_link_libraries(manycl_libtcc INTERFACE ${copy}.a m)
else()
  target_link_libraries(manycl_libtcc INTERFACE ${LIBTCC_LIBRARY})
endif()
