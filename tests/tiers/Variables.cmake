# Runs HOST under GDB with variables.gdb, and looks for the lines that the script expects.
execute_process(COMMAND ${GDB} -nx -batch -x variables.gdb ${HOST}
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(STRINGS variables.gdb expectations REGEX "^#> ")
foreach(line ${expectations})
  string(SUBSTRING "${line}" 3 -1 line)
  string(FIND "${output}" "\n${line}\n" place)
  if(place EQUAL -1)
    message(FATAL_ERROR "expected ${line} in:\n${output}")
  endif()
endforeach()
# The host's output may land within a line of gdb's.
if(NOT output MATCHES "the results are right")
  message(FATAL_ERROR "the host failed:\n${output}")
endif()
