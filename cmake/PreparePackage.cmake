# Runs on the staged files, and adds what Debian's policy and the libraries' licences ask for.
cmake_minimum_required(VERSION 3.18)

set(stage "${CPACK_TEMPORARY_DIRECTORY}")
set(documents "${stage}/usr/share/doc/manycl")

function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE output)
  if(failed)
    message(FATAL_ERROR "Could not prepare the package: ${ARGN}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

# CPack counts a link's target again in the package's Installed-Size, so the link to the stand-in
# is given its final path, which leads nowhere in the staging folder.
file(GLOB_RECURSE links "${stage}/*/libOpenCL.so")
foreach(link ${links})
  file(RELATIVE_PATH path "${stage}" "${link}")
  file(CREATE_LINK "/${path}.1" "${link}" SYMBOLIC)
endforeach()

# The notices are those of the very versions that were linked.
foreach(library tcc hwloc sleef jansson)
  configure_file(/usr/share/doc/lib${library}-dev/copyright "${documents}/licences/lib${library}"
                 COPYONLY)
  run(dpkg-query -W "-f=\${source:Package} \${source:Version}" lib${library}-dev)
  set(${library}_source "${output}")
endforeach()
file(READ "${documents}/LICENSE" own_licence)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright.in "${documents}/copyright" @ONLY)

run(date -R)
file(WRITE "${documents}/changelog" "manycl (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * See CHANGELOG.md.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${output}")
run(gzip -9n "${documents}/changelog" "${stage}/usr/share/man/man1/manycl.1")
run(chmod -R u+w,go-w,a+rX "${stage}")
