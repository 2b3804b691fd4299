# Every include under ROOT points down the table below, and no folder is too full to take in.
cmake_minimum_required(VERSION 3.18)

# A row names a folder or file, then the folders and single headers that it may include. These must come
# from earlier rows, so the table cannot hold a cycle. A subfolder without a row is part of its
# parent, and CL stands for the OpenCL headers.
set(base "abi common")
set(front "compiler/ir compiler/builtins compiler/frontend")
set(back "compiler/ir compiler/target compiler/analysis compiler/passes")
set(core "${base} CL scheduler model coreemu coreemu/host compiler/program/program.h \
          compiler/jit compiler/estimate compiler/passes/instrumentation.h compiler/backend/machine_code.h")
set(commands "runtime runtime/objects runtime/graph runtime/commands")
set(rows
    "CL"
    "abi"
    "common             abi"
    "common/pixel.c     common CL"
    "scheduler          common"
    "model              ${base} scheduler"
    "model/planner      ${base} scheduler model"
    "checker            ${base}"
    "coreemu/host       ${base}"
    "coreemu            ${base}"
    "coreemu/threads    ${base} coreemu coreemu/host"
    "coreemu/riscv      ${base} coreemu"
    "compiler/ir        ${base}"
    "compiler/builtins  ${base} compiler/ir"
    "compiler/frontend  ${base} compiler/ir compiler/builtins"
    "compiler/program   ${base} ${front}"
    "compiler/target    ${base} compiler/ir"
    "compiler/analysis  ${base} compiler/ir"
    "compiler/passes    ${base} compiler/ir compiler/target compiler/analysis"
    "compiler/backend   ${base} ${back}"
    "compiler/jit       ${base} ${front} ${back} compiler/program compiler/backend"
    "compiler/estimate  ${base} ${front} ${back} compiler/program"
    "runtime            ${core} checker/predecessors.h"
    "runtime/objects    ${core} runtime"
    "runtime/graph      ${core} runtime runtime/objects"
    "runtime/commands   ${core} runtime runtime/objects runtime/graph"
    "runtime/checking   ${core} ${commands} checker"
    "runtime/recorder   ${core} ${commands}"
    "runtime/spread     ${core} ${commands}"
    "runtime/dispatch.c ${core} runtime runtime/objects"
    "tools              ${base} CL scheduler model model/planner runtime/opencl.h \
                        runtime/tool_calls.h runtime/recorder/journal_format.h"
    "samples            CL"
    "bench              CL common")

# The row that `path` belongs to: the longest folder above it that has one, or nothing.
function(row_of result path)
  set(folder ${path})
  while(folder AND NOT DEFINED allowed_${folder})
    get_filename_component(folder ${folder} DIRECTORY)
  endwhile()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

foreach(row ${rows})
  separate_arguments(row)
  list(POP_FRONT row folder)
  foreach(used ${row})
    row_of(used_row ${used})
    if(NOT used_row)
      message(FATAL_ERROR "the row of ${folder} names ${used}, which is not above it")
    endif()
  endforeach()
  set(allowed_${folder} ${folder} ${row})
endforeach()

function(check_file path)
  row_of(row ${path})
  if(NOT row)
    message(SEND_ERROR "${path} is in a folder that has no row")
    return()
  endif()
  file(STRINGS ${ROOT}/${path} lines REGEX "^ *# *include *(\"|<CL/)")
  foreach(line ${lines})
    string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
    row_of(used ${header})
    if(header MATCHES "\\.\\./" OR NOT (used IN_LIST allowed_${row} OR header IN_LIST allowed_${row}))
      message(SEND_ERROR "${path} includes ${header}")
    endif()
  endforeach()
endfunction()

function(check_size folder)
  file(GLOB sources ${ROOT}/${folder}/*.[ch])
  list(LENGTH sources count)
  if(count GREATER 32)
    message(SEND_ERROR "${folder} has ${count} source files, more than 32")
  endif()
endfunction()

file(GLOB entries RELATIVE ${ROOT} ${ROOT}/*)
list(FILTER entries EXCLUDE REGEX "^(\\..*|include|tests)$")
foreach(entry ${entries})
  # A user's build folders and own programs may lie in the checkout too.
  if(DEFINED allowed_${entry} OR EXISTS ${ROOT}/${entry}/CMakeLists.txt)
    file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/${entry}/*.[ch] ${ROOT}/${entry}/*.def)
    foreach(path ${paths})
      check_file(${path})
    endforeach()
    list(APPEND sources ${paths})
  endif()
endforeach()

file(GLOB_RECURSE tests RELATIVE ${ROOT} ${ROOT}/tests/*.[ch])
set(folders ${sources} ${tests})
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  check_size(${folder})
endforeach()

# The compiler is told all that it needs, so that one process can compile for several targets.
file(GLOB_RECURSE paths ${ROOT}/compiler/*.[ch])
foreach(path ${paths})
  file(STRINGS ${path} lines REGEX "settings_get|[^e]getenv\\(")
  if(lines)
    message(SEND_ERROR "${path} reads a setting")
  endif()
endforeach()
