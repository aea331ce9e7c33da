# One test program per folder and dimension: tests/geometry gives test_geometry_2d and test_geometry_3d. As in src/,
# a file is compiled once per dimension unless it lies in a 2d/ or 3d/ folder.

find_package(GTest REQUIRED)

add_library(test_support OBJECT support/main.cpp)
tumble_target_internals(test_support 0)
target_link_libraries(test_support PUBLIC GTest::gtest)
# Tests spend their time in the library; optimising their own code would only slow the build.
target_compile_options(test_support PUBLIC $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
target_precompile_headers(test_support PRIVATE <gtest/gtest.h>)

function(tumble_add_test_program name dimensions)
  add_executable(${name} ${ARGN})
  tumble_target_internals(${name} ${dimensions})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE tumble::tumble test_support)
  target_precompile_headers(${name} REUSE_FROM test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

foreach(folder math simd base geometry collision dynamics controllers world extras)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  if(folder MATCHES "^(math|simd|base)$")
    if(sources)
      tumble_add_test_program(test_${folder} 0 ${sources})
    endif()
    continue()
  endif()
  foreach(dimensions 2 3)
    set(own ${sources})
    tumble_keep_dimension(own ${dimensions})
    if(own)
      tumble_add_test_program(test_${folder}_${dimensions}d ${dimensions} ${own})
    endif()
  endforeach()
endforeach()

if(TARGET tumble_io)
  add_subdirectory(io)
endif()
if(TARGET tumble_cli)
  add_subdirectory(cli)
endif()
