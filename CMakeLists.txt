cmake_minimum_required(VERSION 3.18)
project(ManyCL VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

option(MANYCL_WERROR "Treat compiler warnings as errors" OFF)
set(MANYCL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Conventions.cmake)
include(CTest)

# In dependency order: a folder uses only those before it.
foreach(folder common scheduler coreemu compiler runtime samples bench)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
