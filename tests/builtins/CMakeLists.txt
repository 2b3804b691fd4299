include(../kernels/harness/KernelTest.cmake)

foreach(name overloads pixels)
  add_executable(test_builtin_${name} ${name}.c)
  target_link_libraries(test_builtin_${name} PRIVATE manycl_compiler kernel_harness)
  add_test(NAME builtins/${name} COMMAND test_builtin_${name})
endforeach()

# These compare kernels with references in C. The portable instruction set has no FMA, and uses
# other variants of SLEEF's functions.
foreach(name maths elementary integers conversions halves images image_lanes printf)
  add_executable(test_builtin_${name} ${name}.c)
  target_link_libraries(test_builtin_${name} PRIVATE kernel_harness)
  foreach(isa auto portable)
    manycl_kernel_test(builtins/${name}/${isa} ${CMAKE_COMMAND} -E env MANYCL_TIER=tcc
                       MANYCL_ISA=${isa} $<TARGET_FILE:test_builtin_${name}>)
  endforeach()
endforeach()

# The references depend on the rounding mode.
target_compile_options(test_builtin_conversions PRIVATE -frounding-math)
