# The installed tree holds no absolute path to itself, so it can be moved.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cukiln)

install(TARGETS cukiln EXPORT cukiln)
install(DIRECTORY include/cukiln TYPE INCLUDE)
install(TARGETS cukiln_worker_program EXPORT cukiln DESTINATION ${CMAKE_INSTALL_LIBDIR}/cukiln)

if(PROJECT_IS_TOP_LEVEL)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET cukiln_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
  install(TARGETS cukiln_cli EXPORT cukiln)
  install(FILES schema/job.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/cukiln)
  # Laid out as in the repository, so that the manual's links hold.
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs examples kernels schema TYPE DOC
    REGEX "/__pycache__$|\\.(tuned|unfinished|shards)$" EXCLUDE)
endif()

install(EXPORT cukiln NAMESPACE cukiln:: FILE cukiln-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cukiln-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/cukiln-config.cmake cmake/embed.cmake cmake/embed_generate.cmake
  ${PROJECT_BINARY_DIR}/cukiln-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(BUILD_SHARED_LIBS)
  set(static_flags "")
else()
  set(static_flags " -lstdc++ -lm -ldl -pthread -Wl,-z,nodelete")
endif()
configure_file(cmake/cukiln.pc.in cukiln.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cukiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
