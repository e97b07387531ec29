# The compiler settings that all of the project's own targets share.

function(schemacheck_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion -Wno-missing-field-initializers)
  set_target_properties(
    ${target}
    PROPERTIES CXX_EXTENSIONS OFF
               CXX_SCAN_FOR_MODULES OFF
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON
               UNITY_BUILD ${SCHEMACHECK_UNITY_BUILD}
               UNITY_BUILD_MODE GROUP)
  if(SCHEMACHECK_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(SCHEMACHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${SCHEMACHECK_SANITIZE}
                                             -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${SCHEMACHECK_SANITIZE})
  endif()
endfunction()

# Adds the .cpp files of each folder, without its subfolders, as one unity group.
function(schemacheck_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()
