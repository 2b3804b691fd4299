# In dependency order: a folder uses only those before it, and the files here use them all.
set(libraries "")
foreach(folder ir builtins frontend passes analysis lanes backend)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
    list(APPEND libraries manycl_${folder})
  endif()
endforeach()
manycl_folder_library(manycl_compiler ${libraries})
