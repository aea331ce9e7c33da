# The tumble command, which lands at the top of the build folder.

find_package(CLI11 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources main.cpp)
if(NOT TARGET tumble_import)
  list(REMOVE_ITEM sources import.cpp)
endif()
add_executable(tumble_cli main.cpp)
tumble_add_batches(tumble_cli "${sources}" commands ".")
tumble_target_defaults(tumble_cli)
set_target_properties(tumble_cli PROPERTIES OUTPUT_NAME tumble RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It writes its JSON with the scene library's own writer.
target_include_directories(tumble_cli PRIVATE ${PROJECT_SOURCE_DIR}/io/src)
target_link_libraries(tumble_cli PRIVATE tumble::io CLI11::CLI11)
if(TARGET tumble_import)
  target_link_libraries(tumble_cli PRIVATE tumble::import)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS TUMBLE_HAS_IMPORT)
endif()
if(NOT MSVC)
  # Flags are parsed once, and CLI11 is slow to optimise.
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
