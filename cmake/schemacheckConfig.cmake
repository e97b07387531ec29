# Defines schemacheck::schemacheck (component `cxx`), schemacheck::checker (`checker`), schemacheck::c
# (`c`), schemacheck::command (`command`) and schemacheck_check_target(). The last three need nothing.

include(CMakeFindDependencyMacro)
if("cxx" IN_LIST schemacheck_FIND_COMPONENTS
   OR (NOT schemacheck_FIND_COMPONENTS AND CMAKE_CXX_COMPILER_LOADED))
  find_dependency(fmt)
endif()
# CMake has no hook for a missing target, but it prints the name of one.
if(NOT TARGET schemacheck::checker_needs)
  add_library(schemacheck::checker_needs INTERFACE IMPORTED)
  target_link_libraries(schemacheck::checker_needs INTERFACE
                        "schemacheck::checker needs find_package(schemacheck COMPONENTS checker)")
endif()
if("checker" IN_LIST schemacheck_FIND_COMPONENTS)
  find_dependency(fmt)
  find_dependency(Iconv)
  find_dependency(Threads)
  set_property(TARGET schemacheck::checker_needs
               PROPERTY INTERFACE_LINK_LIBRARIES fmt::fmt Iconv::Iconv Threads::Threads)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/schemacheckTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SchemacheckCheckTarget.cmake")

foreach(_schemacheck_part IN LISTS schemacheck_FIND_COMPONENTS)
  if(_schemacheck_part STREQUAL "cxx" OR TARGET schemacheck::${_schemacheck_part})
    set(schemacheck_${_schemacheck_part}_FOUND TRUE)
  elseif(schemacheck_FIND_REQUIRED_${_schemacheck_part})
    set(schemacheck_FOUND FALSE)
    set(schemacheck_NOT_FOUND_MESSAGE "The component `${_schemacheck_part}` is not installed")
  endif()
endforeach()
