find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)
find_library(HWLOC_ARCHIVE libhwloc.a)
find_library(UDEV_LIBRARY NAMES udev libudev.so.1)

# hwloc loads its plug-ins unless the environment says otherwise, and the environment belongs to
# the host program. So where there is an archive, link a copy of it that asks topology.c instead,
# and allocates through it too.
if(HWLOC_ARCHIVE AND UDEV_LIBRARY AND CMAKE_OBJCOPY)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/libhwloc_private.a)
  set(renames "")
  foreach(symbol getenv stdout stderr program_invocation_name malloc calloc realloc strdup)
    list(APPEND renames --redefine-sym ${symbol}=topology_${symbol})
  endforeach()
  execute_process(COMMAND ${CMAKE_OBJCOPY} -p ${renames} ${HWLOC_ARCHIVE} ${copy})
  set(private_hwloc ${copy} ${UDEV_LIBRARY} ${CMAKE_DL_LIBS} m)
  if(NOT DEFINED HWLOC_ARCHIVE_LINKS)
    try_compile(HWLOC_ARCHIVE_LINKS ${CMAKE_CURRENT_BINARY_DIR}/probe
      SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/topology.c
      CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR};${HWLOC_INCLUDE_DIR}"
      COMPILE_DEFINITIONS -D_GNU_SOURCE -fPIC -fvisibility=hidden
      LINK_OPTIONS -shared -Wl,--exclude-libs,ALL -Wl,-z,defs -Wl,-z,text
      LINK_LIBRARIES ${private_hwloc})
  endif()
endif()

if(HWLOC_ARCHIVE_LINKS)
  manycl_folder_library(manycl_host manycl_common ${private_hwloc})
else()
  manycl_folder_library(manycl_host manycl_common ${HWLOC_LIBRARY})
endif()
target_include_directories(manycl_host SYSTEM PRIVATE ${HWLOC_INCLUDE_DIR})
