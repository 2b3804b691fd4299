# Installs into a private prefix, and uses what is there in each of the ways that are offered.
include(${CMAKE_CURRENT_LIST_DIR}/Support.cmake)

# Naming the component keeps the manifest of a real installation from being overwritten.
set(install ${CMAKE_COMMAND} --install ${BUILD} --component Unspecified --strip)
set(prefix ${SCRATCH}/prefix)
expect("manycl.1" ${install} --prefix ${prefix})

expect("prefix/${LIBDIR}/libmanycl.so" ${prefix}/bin/manycl info)
expect("PASSED" ${CMAKE_COMMAND} -E env OCL_ICD_VENDORS=${prefix}/etc/OpenCL/vendors
       ${prefix}/libexec/manycl/linearsearch --size 1000)

file(GLOB runtime ${prefix}/bin/* ${prefix}/${LIBDIR}/*.so ${prefix}/${LIBDIR}/manycl/*.so.1)
set(total 0)
foreach(file ${runtime})
  file(SIZE ${file} size)
  math(EXPR total "${total} + ${size}")
endforeach()
if(total GREATER 5000000 AND NOT SANITIZE AND OPTIMISED)
  message(FATAL_ERROR "The installed runtime takes ${total} bytes")
endif()

# All but the ICD file can be moved.
set(moved ${SCRATCH}/moved)
file(RENAME ${prefix} ${moved})
expect("PASSED" ${moved}/bin/manycl run ${moved}/libexec/manycl/histogram_in_c --size 1000)

configure_consumer(-DCMAKE_PREFIX_PATH=${moved})
expect("consumer" ${CMAKE_COMMAND} --build consumer)
expect("^42 on 3 PEs" ${SCRATCH}/consumer/consumer)

set(ENV{PKG_CONFIG_PATH} ${moved}/${LIBDIR}/pkgconfig)
expect("-lOpenCL" pkg-config --cflags --libs manycl)
separate_arguments(options UNIX_COMMAND "${output}")
expect("^$" ${COMPILER} ${flags} ${SOURCE}/tests/install/consumer/consumer.c ${options} -o by_hand)
expect("^42 on 3 PEs" ${SCRATCH}/by_hand)

# Staged for /usr, as a package is, it registers itself by its final path.
set(ENV{DESTDIR} ${SCRATCH}/staged)
expect("manycl.icd" ${install} --prefix /usr)
expect("^/usr/${LIBDIR}/libmanycl.so\n$" ${CMAKE_COMMAND} -E cat staged/etc/OpenCL/vendors/manycl.icd)
file(REMOVE_RECURSE ${SCRATCH})
