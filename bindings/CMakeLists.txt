# The bindings. generator/ writes them into the build folder, from the headers as clang reads them.

if(BUILD_SHARED_LIBS)
  message(FATAL_ERROR "Each binding holds its own copy of the engine, so BUILD_SHARED_LIBS must be off")
endif()
find_program(TUMBLE_CLANG NAMES clang++-19 clang++ DOC "The clang++ that reads the headers")
if(NOT TUMBLE_CLANG)
  message(FATAL_ERROR "The bindings are generated with clang++, which was not found. Install it, or set TUMBLE_CLANG")
endif()
if(TUMBLE_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(c_sources ${generated}/c/common.cpp ${generated}/c/2d.cpp ${generated}/c/3d.cpp)
set(python_sources ${generated}/python/common.cpp ${generated}/python/d2.cpp ${generated}/python/d3.cpp)
file(GLOB_RECURSE described CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/*.hpp ${PROJECT_SOURCE_DIR}/io/include/*.hpp common/*.hpp generator/*.py)
add_custom_command(OUTPUT ${generated}/stamp
  BYPRODUCTS ${c_sources} ${python_sources} ${generated}/c/conversions.hpp ${generated}/python/records.hpp
    ${generated}/c/include/tumble/c/common.h ${generated}/c/include/tumble/c/2d.h ${generated}/c/include/tumble/c/3d.h
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py ${TUMBLE_CLANG} ${generated}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${described} c/abi.txt python/extras.pyi
  COMMENT "Generating the bindings")
add_custom_target(generate_bindings DEPENDS ${generated}/stamp)

foreach(dimensions 2 3)
  add_library(binding_inside_${dimensions}d OBJECT common/inside.cpp)
  tumble_target_internals(binding_inside_${dimensions}d ${dimensions})
  target_include_directories(binding_inside_${dimensions}d PRIVATE . ${PROJECT_SOURCE_DIR}/io/include)
endforeach()

# A binding exports only the symbols that match `exports`.
function(tumble_binding_defaults target language exports)
  tumble_target_internals(${target} 0)
  add_dependencies(${target} generate_bindings)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated}/${language})
  target_link_libraries(${target} PRIVATE tumble::io binding_inside_2d binding_inside_3d)
  if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
    file(CONFIGURE OUTPUT ${target}.map CONTENT "{ global: ${exports}; local: *; };\n")
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map LINKER:--gc-sections)
  endif()
endfunction()

if(NOT MSVC AND NOT TUMBLE_QUICK_BUILD)
  # They only carry values across, and there is much of them.
  set_source_files_properties(${c_sources} ${python_sources} PROPERTIES COMPILE_OPTIONS -O1)
endif()

if(TUMBLE_BUILD_C)
  file(GLOB runtime CONFIGURE_DEPENDS c/native/*.cpp)
  add_library(tumble_c SHARED ${c_sources} ${runtime})
  add_library(tumble::c ALIAS tumble_c)
  tumble_binding_defaults(tumble_c c "tb_*; tb2_*; tb3_*")
  target_include_directories(tumble_c PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c/include> $<BUILD_INTERFACE:${generated}/c/include>)
  # Its callers may have no C++ compiler.
  set_target_properties(tumble_c PROPERTIES INTERFACE_COMPILE_FEATURES "" WINDOWS_EXPORT_ALL_SYMBOLS ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(TUMBLE_INSTALL)
    install(DIRECTORY c/include/ ${generated}/c/include/ TYPE INCLUDE)
  endif()
endif()

if(TUMBLE_BUILD_PYTHON)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind 2.12 CONFIG REQUIRED)
  file(GLOB runtime CONFIGURE_DEPENDS python/native/*.cpp)
  nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${python_sources} ${runtime})
  tumble_binding_defaults(_native python "PyInit_*")
  install(TARGETS _native LIBRARY DESTINATION tumble COMPONENT python EXCLUDE_FROM_ALL)
  install(DIRECTORY ${generated}/python/ DESTINATION tumble COMPONENT python EXCLUDE_FROM_ALL
    FILES_MATCHING PATTERN *.pyi)
endif()

# What scripts/bindings compares the others with.
if(TUMBLE_BUILD_TESTS)
  add_executable(lockstep_game EXCLUDE_FROM_ALL tests/lockstep/game.cpp)
  add_executable(binding_frame EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/bindings/frame.cpp)
  foreach(program lockstep_game binding_frame)
    tumble_target_defaults(${program})
    target_link_libraries(${program} PRIVATE tumble::tumble)
  endforeach()
endif()
