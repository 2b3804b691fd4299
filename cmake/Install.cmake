# What `cmake --install` puts where. Only the ICD file holds an absolute path.
include(CMakePackageConfigHelpers)

set(MANYCL_ICD_DIR "" CACHE PATH "Where manycl.icd is installed, if not in the usual place")

install(TARGETS manycl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
# The stand-in has a folder of its own, so that it never replaces the system's loader.
install(TARGETS manycl_opencl manycl_command manycl_headers EXPORT ManyCLTargets
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/manycl)
install(FILES include/CL/cl_ext_manycl.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/CL)
install(FILES ${PROJECT_BINARY_DIR}/tools/manycl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY profiles DESTINATION ${CMAKE_INSTALL_DATADIR}/manycl)

set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/manycl)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${documents})
install(DIRECTORY docs samples DESTINATION ${documents} PATTERN CMakeLists.txt EXCLUDE)
if(is_top_level)
  get_directory_property(samples DIRECTORY samples DEFINITION samples)
  install(TARGETS ${samples} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/manycl)
endif()

configure_file(cmake/InstallIcd.cmake.in InstallIcd.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallIcd.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ManyCL)
write_basic_package_version_file(ManyCLConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ManyCLTargets NAMESPACE ManyCL:: DESTINATION ${package_folder})
install(FILES cmake/ManyCLConfig.cmake ${PROJECT_BINARY_DIR}/ManyCLConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH way_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/manycl.pc.in manycl.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/manycl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
