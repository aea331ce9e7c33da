# test_manual is made of the C++ snippets of README.md and docs/. scripts/web runs the TypeScript ones.

find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT TARGET tumble_import)
  message(STATUS "Without Python or tumble::import, the tests of the manual are left out")
  return()
endif()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT snippets.cpp
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_cpp.py snippets.cpp
  DEPENDS write_cpp.py snippets.py ${PROJECT_SOURCE_DIR}/README.md ${pages})

add_executable(test_manual snippets.cpp)
tumble_target_defaults(test_manual)
target_include_directories(test_manual PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# A snippet may hide a name of the stage, and need not use all that it makes.
target_compile_options(test_manual PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0 -Wno-shadow -Wno-unused>)
target_link_libraries(test_manual PRIVATE tumble::import)
set_target_properties(test_manual PROPERTIES UNITY_BUILD OFF)

# The files that the snippets read.
configure_file(${PROJECT_SOURCE_DIR}/examples/level.tmx level.tmx COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/scenes/dominoes_3d.json level.json COPYONLY)

add_test(NAME test_manual COMMAND test_manual)
# The default error handler prints a misuse and goes on.
set_tests_properties(test_manual PROPERTIES FAIL_REGULAR_EXPRESSION "tumble: ")
add_test(NAME manual_pages_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
