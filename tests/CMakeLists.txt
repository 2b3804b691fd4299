# The sanitizers' runtimes are not safe across fork: a child can find one of their locks held for ever.
# So this is for tests that fork while other threads run, and those that load the library twice.
function(manycl_never_sanitize)
  if(MANYCL_SANITIZE)
    set_tests_properties(${ARGN} PROPERTIES DISABLED ON)
  endif()
endfunction()

# Each folder holds one kind of test and registers its own.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
