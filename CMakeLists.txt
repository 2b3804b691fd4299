cmake_minimum_required(VERSION 3.18)
project(ManyCL VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "OpenCL platform for an emulated many-core, without LLVM")

# Inside another project, ManyCL adds only its libraries and its command.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)

option(MANYCL_INSTALL "Have install rules" ${is_top_level})
option(MANYCL_WERROR "Treat compiler warnings as errors" OFF)
set(MANYCL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(is_top_level)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)
endif()

include(cmake/Conventions.cmake)
include(GNUInstallDirs)

# In dependency order: a folder uses only those before it.
foreach(folder include common scheduler model checker coreemu compiler runtime tools)
  add_subdirectory(${folder})
endforeach()

if(is_top_level)
  add_subdirectory(samples)
  add_subdirectory(bench)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
  include(cmake/Package.cmake)
endif()
if(MANYCL_INSTALL)
  include(cmake/Install.cmake)
endif()
