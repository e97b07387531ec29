# Installs the components `command` and `library`. Nothing installed names its own prefix, so the
# prefix can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(SKBUILD) # In a wheel, pip chooses the folders.
  set(CMAKE_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
  set(CMAKE_INSTALL_DATADIR "${SKBUILD_DATA_DIR}/share")
endif()

if(TARGET schemacheck_command)
  install(TARGETS schemacheck_command EXPORT schemacheck COMPONENT command)
  install(FILES src/python/schemacheck/dump_registry.py
          DESTINATION "${CMAKE_INSTALL_DATADIR}/schemacheck" COMPONENT command)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS schemacheck schemacheck_c EXPORT schemacheck
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET schemacheck_tool)
  install(TARGETS schemacheck_tool EXPORT schemacheck INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()
install(DIRECTORY include/schemacheck TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/schemacheck")
install(EXPORT schemacheck NAMESPACE schemacheck:: FILE schemacheckTargets.cmake
        DESTINATION "${package_folder}")
write_basic_package_version_file(package/schemacheckConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES cmake/schemacheckConfig.cmake cmake/SchemacheckCheckTarget.cmake
              "${PROJECT_BINARY_DIR}/package/schemacheckConfigVersion.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH libraries_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
function(schemacheck_install_pkg_config name language requires flags)
  configure_file(cmake/schemacheck.pc.in package/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
schemacheck_install_pkg_config(schemacheck C++20 fmt ${SCHEMACHECK_DROP_UNUSED})
schemacheck_install_pkg_config(schemacheck_c C99 "" "")
