add_library(tiers_support STATIC workshop.c mixer.c)
target_link_libraries(tiers_support PUBLIC manycl_test_support)
target_compile_definitions(tiers_support PRIVATE REAL_COMPILER="${CMAKE_C_COMPILER}")

# Runs `program`.c once for each case that follows.
function(tier_tests program)
  add_executable(test_tiers_${program} ${program}.c)
  target_link_libraries(test_tiers_${program} PRIVATE tiers_support)
  foreach(case ${ARGN})
    add_test(NAME tiers/${program}/${case} COMMAND test_tiers_${program} ${case})
    set_tests_properties(tiers/${program}/${case} PROPERTIES TIMEOUT 180)
  endforeach()
endfunction()

tier_tests(swap same_bits within_a_launch bad_compilers no_linker tcc_alone release
           overtaking)
tier_tests(guest children exit fork constructors deny_write_execute)
manycl_never_sanitize(tiers/guest/fork tiers/guest/constructors)
set_tests_properties(tiers/guest/deny_write_execute PROPERTIES SKIP_RETURN_CODE 77)
add_library(tiers_plugin MODULE plugin.c)
target_link_libraries(tiers_plugin PRIVATE tiers_support)
add_dependencies(test_tiers_guest tiers_plugin)
target_compile_definitions(test_tiers_guest PRIVATE PLUGIN="$<TARGET_FILE:tiers_plugin>")
target_link_libraries(test_tiers_guest PRIVATE ${CMAKE_DL_LIBS})
tier_tests(cache reuse crowd orphan damage permissions unwritable bound staleness interruption
           file_size_limit)
# LeakSanitizer stops every thread at exit, and so would wait for the compiler that these tests hold.
set_tests_properties(tiers/guest/exit tiers/cache/orphan PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)

add_executable(test_tiers_debugger debugger.c)
target_link_libraries(test_tiers_debugger PRIVATE manycl_test_support)
find_program(GDB gdb)
# gdb lets go before the end, as it can stumble over threads that vanish at exit.
add_test(NAME tiers/debugger
         COMMAND ${GDB} -nx -batch -ex "set breakpoint pending on" -ex "break triple.cl:3" -ex run
                 -ex delete -ex detach $<TARGET_FILE:test_tiers_debugger>)
set_tests_properties(tiers/debugger PROPERTIES
  ENVIRONMENT MANYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache
  PASS_REGULAR_EXPRESSION "manycl_entry .*triple.cl:3.*the results are right"
  SKIP_REGULAR_EXPRESSION "ptrace: Operation not permitted")

add_executable(test_tiers_variables variables.c)
target_link_libraries(test_tiers_variables PRIVATE manycl_test_support)
foreach(checks 0 1)
  add_test(NAME tiers/debugger/variables/${checks}
           COMMAND ${CMAKE_COMMAND} -DGDB=${GDB} -DHOST=$<TARGET_FILE:test_tiers_variables>
                   -P Variables.cmake
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tiers/debugger/variables/${checks} PROPERTIES TIMEOUT 120
    ENVIRONMENT "MANYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;MANYCL_CHECK=${checks}"
    SKIP_REGULAR_EXPRESSION "ptrace: Operation not permitted")
endforeach()
if(NOT GDB OR CMAKE_CROSSCOMPILING OR MANYCL_SANITIZE)
  set_tests_properties(tiers/debugger tiers/debugger/variables/0 tiers/debugger/variables/1
                       PROPERTIES DISABLED ON)
endif()
