# The benchmark program runs, and tells right results from wrong ones. No timing is checked.

# Runs it, and expects an exit status and output that matches a pattern.
function(expect status pattern)
  execute_process(
    COMMAND ${BENCH} --kernels ${CMAKE_CURRENT_LIST_DIR}/kernels --rounds 1 --seconds 0.001 ${ARGN}
    RESULT_VARIABLE actual OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT actual EQUAL status OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN}: expected status ${status} and ${pattern}, got ${actual}:\n${output}")
  endif()
endfunction()

set(platforms few=${ICD},MANYCL_TIER=tcc,MANYCL_PES=2,3 many=${ICD},MANYCL_TIER=tcc)

file(REMOVE chart.svg)
expect(0 "squares +ms[ 0-9.]+x\ngeometric mean.*round trip.*build and run.*CPU after"
       --only squares --measure steady,cold,latency,rebuild,idle --chart chart.svg ${platforms})
file(READ chart.svg chart)
if(NOT chart MATCHES "^<svg.*>squares<.*</svg>\n$")
  message(FATAL_ERROR "the chart is not whole:\n${chart}")
endif()

expect(0 "copy a column.*new buffer.*chained.*a line.*swept.*reserved"
       --measure transfers,launches,printf,extensions manycl=${ICD},MANYCL_TIER=tcc)

expect(1 "unportable_integer +ms +WRONG.*unportable_real +ms +WRONG" --measure cold ${platforms})
expect(1 "squares +ms +FAILED" --only squares --measure cold absent=absent.icd present=${ICD})
expect(2 "no measure named" --measure speed)

set(ENV{OCL_ICD_VENDORS} ${ICD})
expect(0 "ManyCL.*were not checked" --only squares --measure cold)
