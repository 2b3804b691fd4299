# manycl run --check has the last word on the exit status, and finds no fault in the benchmarks.

function(expect status pattern)
  execute_process(COMMAND ${MANYCL} run ${ARGN}
                  RESULT_VARIABLE actual OUTPUT_QUIET ERROR_VARIABLE errors)
  if(NOT actual EQUAL status OR NOT errors MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN}: expected status ${status} and ${pattern}, got ${actual}:\n${errors}")
  endif()
endfunction()

set(ENV{MANYCL_TIER} tcc)
set(broken ${RUN_CASE} ${CMAKE_CURRENT_LIST_DIR}/broken/global-write-past-end.cl MANYCL_PES=1)
set(sound ${RUN_CASE} ${CMAKE_CURRENT_LIST_DIR}/sound/neighbouring-bytes.cl MANYCL_PES=1)
set(careless sh -c "cd / && \"$@\" || true" wrapper)

expect(0 "^$" --check ${careless} ${sound})
expect(1 "^manycl: [^\n]*:9: kernel k: out-of-bounds" --check ${broken})
expect(123 "out-of-bounds.*found faults in sh" --check ${careless} ${broken})
expect(42 "^$" --check sh -c "exit 42")
expect(2 "--timeout is '1s'" --timeout 1s true)
expect(0 "^$" --timeout=1000.5 ${sound})

# A kind of report can be let through.
set(racy ${RUN_CASE} ${CMAKE_CURRENT_LIST_DIR}/broken/race-local-missing-barrier.cl MANYCL_PES=1)
expect(123 "\\[race\\]\n.*--check=KIND=warn" --check=bounds=off,flags=warn ${careless} ${racy})
expect(0 "^(manycl: warning: [^\n]*\n)+$" --check=race=warn ${racy})
expect(0 "^$" --check=all=warn,race=off ${racy})
expect(2 "--check is 'races=off', but accepts .* race, " --check=races=off true)
expect(2 "--check is '0'" --check=0 true)
set(ENV{MANYCL_CHECK} race=off)
expect(0 "^$" --check ${racy})
unset(ENV{MANYCL_CHECK})

# A log of the user's own is added to.
set(ENV{MANYCL_CHECK_LOG} own.log)
file(WRITE own.log "earlier\n")
expect(123 "out-of-bounds" --check ${careless} ${broken})
file(READ own.log log)
if(NOT log MATCHES "^earlier\nmanycl: [^\n]*out-of-bounds")
  message(FATAL_ERROR "the log holds:\n${log}")
endif()
unset(ENV{MANYCL_CHECK_LOG})

execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../../scripts/reduce-workloads workloads)
expect(0 "^$" --check ${BENCH} --kernels workloads --measure cold --rounds 1)
