# The gallery's outcomes need no graphics. The sandbox itself is tested where it was built.

tumble_add_test_program(test_gallery 0 gallery_test.cpp)
target_link_libraries(test_gallery PRIVATE tumble_gallery)

find_package(Python3 COMPONENTS Interpreter)
if(TARGET tumble_sandbox AND Python3_FOUND)
  add_test(NAME sandbox COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/sandbox_test.py $<TARGET_FILE:tumble_sandbox>)
endif()
