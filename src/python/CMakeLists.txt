# The Python package, complete in `python/` of the build folder.

if(SCHEMACHECK_PYTHON)
  set(Python_EXECUTABLE "${SCHEMACHECK_PYTHON}")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# In a wheel for Python 3.12 or later, it keeps to the stable ABI.
nanobind_add_module(schemacheck_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS)
schemacheck_configure_target(schemacheck_python)
schemacheck_add_folders(schemacheck_python .)
target_link_libraries(schemacheck_python PRIVATE schemacheck_tool ${own_fmt})
schemacheck_embed_cxx_runtime(schemacheck_python)
schemacheck_export_only(schemacheck_python exports.map)

set(package "${PROJECT_BINARY_DIR}/python/schemacheck")
set_target_properties(schemacheck_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/schemacheck" schemacheck/*.*)
foreach(file IN LISTS files)
  configure_file(schemacheck/${file} "${package}/${file}" COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS schemacheck_python DESTINATION schemacheck COMPONENT python)
  install(DIRECTORY schemacheck DESTINATION . COMPONENT python PATTERN __pycache__ EXCLUDE)
endif()
