# Reading the headers takes longer than compiling most files, so files are compiled in batches. The files of one batch
# must not give the same private name to different things.

# tumble_add_batch(TARGET NAME FILES...): compiles the files as one. `batch_condition` is as in write_batch.cmake.
function(tumble_add_batch target name)
  if(NOT ARGN)
    return()
  elseif(NOT TUMBLE_BATCHES AND NOT batch_condition)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  set(batch ${CMAKE_CURRENT_BINARY_DIR}/batches/${target}_${name}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_batch.cmake)
  add_custom_command(OUTPUT ${batch} DEPENDS ${ARGN} ${script} COMMENT "" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DBATCH=${batch} "-DFILES=${ARGN}" -DCONDITION=${batch_condition} -P ${script})
  # The files themselves are listed for editors.
  target_sources(${target} PRIVATE ${batch})
  if(TUMBLE_BATCHES)
    target_sources(${target} PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  # One file's private names would shadow another's. The presets without batches keep the warning.
  set_source_files_properties(${batch} PROPERTIES COMPILE_OPTIONS
    "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-shadow>;$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
endfunction()

# Moves the files that match `pattern` from the list `from` to the list `to`. It sees paths from the current folder.
function(tumble_take_files from pattern to)
  set(taken ${${from}})
  list(FILTER taken INCLUDE REGEX "^(${pattern})")
  list(TRANSFORM taken PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(FILTER ${from} EXCLUDE REGEX "^(${pattern})")
  set(${from} ${${from}} PARENT_SCOPE)
  set(${to} ${taken} PARENT_SCOPE)
endfunction()

# tumble_add_batches(TARGET FILES NAME PATTERN [NAME PATTERN]...): each file goes into the first batch that it matches.
function(tumble_add_batches target files)
  while(ARGN)
    list(POP_FRONT ARGN name pattern)
    tumble_take_files(files "${pattern}" taken)
    tumble_add_batch(${target} ${name} ${taken})
  endwhile()
  if(files)
    message(FATAL_ERROR "These files of ${target} are in no batch: ${files}")
  endif()
endfunction()
