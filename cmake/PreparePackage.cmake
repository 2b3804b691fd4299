# Runs on the staged files. CPack counts a link's target again in the package's Installed-Size, so
# the link to the stand-in is given its final path, which leads nowhere in the staging folder.
file(GLOB_RECURSE links "${CPACK_TEMPORARY_DIRECTORY}/*/libOpenCL.so")
foreach(link ${links})
  file(RELATIVE_PATH path "${CPACK_TEMPORARY_DIRECTORY}" "${link}")
  file(CREATE_LINK "/${path}.1" "${link}" SYMBOLIC)
endforeach()
