# schemacheck_check_target(<target> [SOURCES <file>...] [OPTIONS <flag>...])
#
# Checks the schemas in the target's sources, and in SOURCES, before the target is compiled. An error
# fails the build.
function(schemacheck_check_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "schemacheck_check_target: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(TARGET schemacheck::command)
    set(command "$<TARGET_FILE:schemacheck::command>")
  else()
    find_program(SCHEMACHECK_EXECUTABLE schemacheck)
    if(NOT SCHEMACHECK_EXECUTABLE)
      message(FATAL_ERROR "schemacheck_check_target needs the command: put `schemacheck` on the "
                          "PATH, or set SCHEMACHECK_BUILD_COMMAND=ON to build it")
    endif()
    set(command "${SCHEMACHECK_EXECUTABLE}")
  endif()

  # Generator expressions also see the sources that are added after this call.
  get_target_property(folder ${target} SOURCE_DIR)
  set(endings "[.](cc|cpp|cxx|cu|cuh|h|hh|hip|hpp|hxx|inc|inl|ipp|mm|py|sycl|tpp)$")
  set(sources "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,${endings}>")
  set(relative "$<FILTER:${sources},EXCLUDE,^/>")
  set(files "$<FILTER:${sources},INCLUDE,^/>"
            "$<$<BOOL:${relative}>:${folder}/$<JOIN:${relative},$<SEMICOLON>${folder}/>>")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND files "${source}")
  endforeach()

  set(settings "")
  foreach(parent IN ITEMS "${folder}" "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}")
    foreach(name IN ITEMS schemacheck.toml pyproject.toml)
      if(EXISTS "${parent}/${name}")
        list(APPEND settings "${parent}/${name}")
      endif()
    endforeach()
  endforeach()

  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.schemacheck")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND "${command}" check --format=short ${arg_OPTIONS} -- ${files}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${command}" ${files} ${settings}
    WORKING_DIRECTORY "${folder}"
    COMMENT "Checking the operator schemas of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target}_schemacheck DEPENDS "${stamp}")
  add_dependencies(${target} ${target}_schemacheck)
endfunction()
