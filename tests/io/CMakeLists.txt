# test_io_formats covers the readers and writers of formats, test_io_2d and test_io_3d cover scenes, and test_io_import
# the importers.

function(tumble_add_io_test name dimensions folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  if(dimensions)
    tumble_keep_dimension(sources ${dimensions})
  endif()
  tumble_add_test_program(${name} ${dimensions} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/io/src)
  target_link_libraries(${name} PRIVATE tumble::io)
endfunction()

tumble_add_io_test(test_io_formats 0 formats)
tumble_add_io_test(test_io_2d 2 scene)
tumble_add_io_test(test_io_3d 3 scene)
if(TARGET tumble_import)
  tumble_add_io_test(test_io_import 0 import)
  target_link_libraries(test_io_import PRIVATE tumble::import)
endif()
