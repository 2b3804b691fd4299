# Each sample through the system's loader and through our libOpenCL.so.1, with no compiler to be
# found. Each way is kept from reaching the other.
set(loader OCL_ICD_VENDORS=${PROJECT_BINARY_DIR})
set(direct OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none.icd
           LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib/manycl)
set(strict ${loader} MANYCL_CL_VERSION=1.1)

set(pipeline_test_options --size 48 --matrices 3)
set(linearsearch_options --size 100003 --key 77)
set(blackScholes_options --size 10007)
set(histogram_in_c_options --size 100003)
set(task_mix_options --size 100)
set(robot_options --size 2)

function(sample_test sample way pes)
  set(name samples/${sample}/${way}/${pes})
  add_test(NAME ${name} COMMAND ${sample} --pes ${pes} ${${sample}_options})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120
    ENVIRONMENT "${${way}};PATH=${CMAKE_CURRENT_BINARY_DIR};MANYCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache"
    FAIL_REGULAR_EXPRESSION "not ManyCL")
endfunction()

foreach(sample pipeline_test linearsearch blackScholes histogram_in_c task_mix robot)
  foreach(pes 1 7 64 1024)
    sample_test(${sample} loader ${pes})
    sample_test(${sample} direct ${pes})
  endforeach()
  sample_test(${sample} strict 64)

  add_test(NAME samples/${sample}/help COMMAND ${sample} --help)
  set_tests_properties(samples/${sample}/help PROPERTIES PASS_REGULAR_EXPRESSION "--pes N.*--size N")
  add_test(NAME samples/${sample}/bad_option COMMAND ${sample} --pes 0)
  set_tests_properties(samples/${sample}/bad_option PROPERTIES
                       PASS_REGULAR_EXPRESSION "--pes takes a number from 1 to 4096")
endforeach()
