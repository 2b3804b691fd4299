find_package(PkgConfig REQUIRED)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)

add_library(manycl_target STATIC target.c)
target_link_libraries(manycl_target PRIVATE PkgConfig::SLEEF)

# routines.c is compiled once for each instruction set. The system compiler gets the same flags.
function(manycl_instruction_set name)
  string(TOUPPER ${name} upper)
  set(flags -DPACK_${upper} ${ARGN})
  string(JOIN " " joined ${flags})
  add_library(manycl_lanes_${name} OBJECT routines.c)
  target_link_libraries(manycl_lanes_${name} PRIVATE PkgConfig::SLEEF)
  # These loops are the kernels' own arithmetic: they are optimised, and unchecked, in any build.
  # Only debuggers unwind through them, and those use the debug information, which can be stripped.
  target_compile_options(manycl_lanes_${name} PRIVATE ${flags} -O2 -g1 -fno-math-errno
                         -fno-strict-aliasing -Wno-shadow -fno-sanitize=all -fno-stack-protector
                         -fno-asynchronous-unwind-tables -fno-unwind-tables)
  target_compile_definitions(manycl_lanes_${name} PRIVATE TARGET=target_${name}
                             TARGET_NAME="${name}" TARGET_FLAGS="${joined}")
  target_sources(manycl_target PRIVATE $<TARGET_OBJECTS:manycl_lanes_${name}>)
  target_compile_definitions(manycl_target PRIVATE HAS_${upper})
endfunction()

manycl_instruction_set(portable)
option(MANYCL_PORTABLE_LANES_ONLY "Leave out the host's own instruction sets, to build faster" OFF)
if(MANYCL_PORTABLE_LANES_ONLY)
  message(STATUS "Kernels will use only the portable instruction set")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  manycl_instruction_set(avx2 -mavx2 -mfma -mbmi -mbmi2)
  manycl_instruction_set(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi -mbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  manycl_instruction_set(neon)
endif()

set(definitions ../ir/scalar.h pack_types.h pack_generic.h pack_x86.h pack_avx2.h pack_avx512.h
                pack_neon.h pack_memory.h pack_records.h pack_atomics.h)
list(TRANSFORM definitions PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
manycl_embed(manycl_target lane_definitions ${definitions})
