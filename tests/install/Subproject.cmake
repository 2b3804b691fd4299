# Inside another project, ManyCL offers its targets and imposes nothing. This only configures, as
# building would take as long again as the project's own build.
include(${CMAKE_CURRENT_LIST_DIR}/Support.cmake)

unset(ENV{CMAKE_BUILD_TYPE})
configure_consumer(-DMANYCL_SOURCE=${SOURCE})

file(STRINGS ${SCRATCH}/consumer/CMakeCache.txt imposed
     REGEX "^(CMAKE_BUILD_TYPE:STRING=.|BUILD_TESTING|CPACK_)")
file(GLOB extras ${SCRATCH}/consumer/manycl/tests ${SCRATCH}/consumer/manycl/samples
     ${SCRATCH}/consumer/manycl/bench ${SCRATCH}/consumer/compile_commands.json)
if(imposed OR extras)
  message(FATAL_ERROR "The parent project got ${imposed} ${extras}")
endif()
expect("^[^\n]*configuration[^\n]*\n$" ${CMAKE_COMMAND} --install consumer --prefix unused)
