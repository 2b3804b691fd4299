# Runs `program`.c with `argument`, which may be empty. Settings for its environment may follow.
function(api_test name program argument)
  if(NOT TARGET test_api_${program})
    add_executable(test_api_${program} ${program}.c)
    target_link_libraries(test_api_${program} PRIVATE manycl_test_support)
  endif()
  add_test(NAME api/${name} COMMAND test_api_${program} ${argument})
  set_tests_properties(api/${name} PROPERTIES TIMEOUT 120
    ENVIRONMENT "MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
endfunction()

foreach(program handles buffers images events kernels reservations waiting lifetimes
        version_3_0 svm non_uniform)
  api_test(${program} ${program} "" MANYCL_LOG=1)
endforeach()
api_test(devices devices "" MANYCL_LOG=1 MANYCL_PES=16,48)
api_test(programs programs "" MANYCL_LOG=1 MANYCL_PES=16,48)
api_test(version_1_1 version_1_1 "" MANYCL_LOG=1 MANYCL_CL_VERSION=1.1)
api_test(version_1_2 version_1_2 "" MANYCL_LOG=1 MANYCL_CL_VERSION=1.2)
api_test(svm/width_1 svm "" MANYCL_LOG=1 MANYCL_COALESCE=off)
api_test(svm/checked svm "" MANYCL_LOG=1 MANYCL_CHECK=1)
api_test(svm/cc svm "" MANYCL_LOG=1 MANYCL_TIER=cc)
api_test(c_kernels c_kernels "" MANYCL_LOG=1 MANYCL_DUMP=c)

foreach(case reserve exclusive cpu gpu accelerator unset_type any_type host_pes mistakes)
  api_test(settings/${case} settings ${case})
endforeach()
foreach(case meeting refusals sub_devices fork setting too_many exclusive)
  api_test(holds/${case} holds ${case} MANYCL_LOG=1)
endforeach()
manycl_never_sanitize(api/holds/fork)
foreach(case limits sizes mistake)
  api_test(profiles/${case} profiles ${case} MANYCL_LOG=1)
endforeach()
foreach(case exit_while_running release_at_exit fork idle)
  api_test(process/${case} process ${case})
endforeach()
manycl_never_sanitize(api/process/fork)

add_executable(test_api_loading loading.c)
target_link_libraries(test_api_loading PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(test_api_loading SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
add_test(NAME api/loading COMMAND test_api_loading $<TARGET_FILE:manycl>)

add_test(NAME api/exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLOADER=${OPENCL_LOADER}
         -DDRIVER=$<TARGET_FILE:manycl> -DSTAND_IN=$<TARGET_FILE:manycl_opencl>
         -P ${CMAKE_CURRENT_SOURCE_DIR}/Exports.cmake)
