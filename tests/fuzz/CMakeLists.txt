# docs/fuzzing.md describes these.
file(GLOB targets CONFIGURE_DEPENDS *target*.c)
add_library(fuzz_targets STATIC mutate.c ${targets})
target_link_libraries(fuzz_targets PUBLIC frontend_support manycl_recording)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=open)

add_executable(seeded_fuzz seeded.c)
target_link_libraries(seeded_fuzz PRIVATE fuzz_targets)

# Any compiler can build the driver, but only scripts/fuzz has libFuzzer to link it with.
add_library(fuzz_driver OBJECT libfuzzer.c)
if(MANYCL_SANITIZE MATCHES "fuzzer")
  add_executable(guided_fuzz)
  target_link_libraries(guided_fuzz PRIVATE fuzz_driver fuzz_targets)
  target_link_options(guided_fuzz PRIVATE -fsanitize=fuzzer)
endif()

function(seeded_fuzz_test target mutants)
  add_test(NAME fuzz/${target} COMMAND seeded_fuzz ${target} ${mutants})
  # The same code is generated on every host.
  set_tests_properties(fuzz/${target} PROPERTIES ENVIRONMENT MANYCL_ISA=portable)
endfunction()

seeded_fuzz_test(source 20)
seeded_fuzz_test(options 200)
seeded_fuzz_test(binary 60)
seeded_fuzz_test(settings 500)
seeded_fuzz_test(profile 500)
seeded_fuzz_test(recording 3000)
