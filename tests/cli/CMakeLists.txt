# Each *_test.py drives the built command.

find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Without Python, the tests of the tumble command are left out")
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B ${script} $<TARGET_FILE:tumble_cli>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
