file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(manycl_runtime OBJECT ${sources})
target_link_libraries(manycl_runtime PRIVATE manycl_headers)

# Sets `result` to "name; name; ..." for the rows of entry_points.def that match `pattern`.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS entry_points.def)
function(manycl_entry_points result pattern)
  file(STRINGS entry_points.def names REGEX "${pattern}")
  list(TRANSFORM names REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+).*" " \\1")
  set(${result} "${names};" PARENT_SCOPE)
endfunction()

# The tables of lane routines make thousands of relocations, which newer linkers can pack and the C
# library can unpack from version 2.36.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--fatal-warnings,-z,pack-relative-relocs)
check_c_source_compiles("#include <features.h>
  _Static_assert(__GLIBC_PREREQ(2, 36), \"\");
  int main(void) { return 0; }" MANYCL_PACKS_RELOCATIONS)
unset(CMAKE_REQUIRED_LINK_OPTIONS)

# -Bsymbolic keeps our calls from binding to the loader's symbols of the same names, and nodelete
# keeps dlclose from taking the code away under our threads. Binding a call lazily may take the
# dynamic loader's lock, which a constructor that waits for our threads holds.
function(manycl_shared_library name exports)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "${exports}")
  add_library(${name} SHARED $<TARGET_OBJECTS:manycl_runtime>)
  target_link_libraries(${name} PRIVATE manycl_compiler manycl_coreemu manycl_checker manycl_model
                        manycl_scheduler)
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${script},-Bsymbolic,-z,nodelete,-z,now)
  if(MANYCL_PACKS_RELOCATIONS)
    target_link_options(${name} PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${script})
endfunction()

manycl_entry_points(by_name "^BY_NAME")
# See compiler/backend/debugger.c.
string(APPEND by_name " __jit_debug_descriptor; __jit_debug_register_code;")

# The driver that the ICD loader opens.
manycl_shared_library(manycl
  "{ global: clGetExtensionFunctionAddress; clGetPlatformInfo; ${by_name} local: *; };\n")
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/manycl.icd CONTENT "$<TARGET_FILE:manycl>\n")

# The same code as a stand-in for the loader.
set(exports "MANYCL_1.0 { global: ${by_name} local: *; };\n")
foreach(version 1.0 1.1 1.2 2.0 2.1 2.2 3.0 3.1)
  manycl_entry_points(names "^[A-Z_]+\\([A-Za-z0-9]+, ${version}")
  string(APPEND exports "OPENCL_${version} { global: ${names} };\n")
endforeach()
manycl_shared_library(manycl_opencl "${exports}")
add_library(ManyCL::OpenCL ALIAS manycl_opencl)
target_link_libraries(manycl_opencl INTERFACE manycl_headers)
set_target_properties(manycl_opencl PROPERTIES OUTPUT_NAME OpenCL EXPORT_NAME OpenCL SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/manycl)
