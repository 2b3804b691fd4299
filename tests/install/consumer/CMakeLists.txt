# Another project, which uses ManyCL installed or, given MANYCL_SOURCE, as a subproject.
cmake_minimum_required(VERSION 3.18)
project(Consumer LANGUAGES C)

if(MANYCL_SOURCE)
  add_subdirectory(${MANYCL_SOURCE} manycl)
else()
  find_package(ManyCL 0.1 REQUIRED)
endif()

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE ManyCL::OpenCL)
add_custom_command(TARGET consumer POST_BUILD COMMAND ManyCL::manycl --version)
