# Defines the target manycl_libtcc.
#
# Debian's libtcc.a is not position-independent: it reaches stdout, stderr and environ as if they
# were in the same executable. It also calls exit when memory runs out. So we link a copy whose
# imports are renamed to hidden ones of ours, in compiler/backend/tcc_imports.c.

find_path(LIBTCC_INCLUDE_DIR libtcc.h REQUIRED)
find_library(LIBTCC_LIBRARY NAMES libtcc.a tcc REQUIRED)

add_library(manycl_libtcc INTERFACE)
target_include_directories(manycl_libtcc SYSTEM INTERFACE ${LIBTCC_INCLUDE_DIR})

if(LIBTCC_LIBRARY MATCHES "\\.a$")
  set(renames "")
  foreach(symbol stdout stderr environ exit sem_wait sem_post)
    list(APPEND renames --redefine-sym ${symbol}=manycl_tcc_${symbol})
  endforeach()
  set(renamed ${CMAKE_CURRENT_BINARY_DIR}/libtcc_renamed.a)
  execute_process(COMMAND ${CMAKE_OBJCOPY} ${renames} ${LIBTCC_LIBRARY} ${renamed}
                  RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${CMAKE_OBJCOPY} could not copy ${LIBTCC_LIBRARY}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${LIBTCC_LIBRARY})
  target_link_libraries(manycl_libtcc INTERFACE ${renamed} m)
else()
  target_link_libraries(manycl_libtcc INTERFACE ${LIBTCC_LIBRARY})
endif()
