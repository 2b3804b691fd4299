# The Common Lisp sample runs, and compiles without a warning. Both are skipped without SBCL, and
# where its process could not load this build of the library.
find_program(SBCL sbcl)
set(sample ${PROJECT_SOURCE_DIR}/samples/languages/maximum.lisp)

if(SBCL AND NOT MANYCL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME lisp/maximum COMMAND ${SBCL} --script ${sample} --calls 10)
  set(lint ${SBCL} --script ${CMAKE_CURRENT_SOURCE_DIR}/lint.lisp)
  add_test(NAME lisp/lint COMMAND ${lint} ${sample} ${CMAKE_CURRENT_BINARY_DIR}/maximum.fasl)

  set(untidy ${CMAKE_CURRENT_BINARY_DIR}/untidy)
  file(WRITE ${untidy}.lisp "(defun one (unused) 1)\n")
  add_test(NAME lisp/lint_finds COMMAND ${lint} ${untidy}.lisp ${untidy}.fasl)
  set_tests_properties(lisp/lint_finds PROPERTIES LABELS lisp TIMEOUT 120
                       PASS_REGULAR_EXPRESSION "finding: .*UNUSED")
else()
  foreach(name maximum lint)
    add_test(NAME lisp/${name}
             COMMAND ${CMAKE_COMMAND} -E echo "Skipped: needs sbcl, and a native build without sanitizers")
    set_tests_properties(lisp/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
  endforeach()
endif()

set_tests_properties(lisp/maximum lisp/lint PROPERTIES LABELS lisp TIMEOUT 120
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR};MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
