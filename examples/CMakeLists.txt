# Each file is a program that uses the library as a game would. The tests run them all.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  set(library tumble::tumble)
  if(name MATCHES "scene")
    set(library tumble::io)
  elseif(name MATCHES "import")
    set(library tumble::import)
  endif()
  if(NOT TARGET ${library})
    continue()
  endif()
  add_executable(example_${name} ${source})
  tumble_target_defaults(example_${name})
  target_link_libraries(example_${name} PRIVATE ${library})
  add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # The default error handler prints a misuse and goes on.
  set_tests_properties(example_${name} PROPERTIES FAIL_REGULAR_EXPRESSION "tumble: ")
endforeach()

# A linker can leave files out only where each is an object of its own.
if(CMAKE_NM AND NOT BUILD_SHARED_LIBS AND NOT CMAKE_UNITY_BUILD)
  add_test(NAME collision_world_links_no_dynamics COMMAND ${CMAKE_NM} -C $<TARGET_FILE:example_collision_world>)
  set_tests_properties(collision_world_links_no_dynamics PROPERTIES FAIL_REGULAR_EXPRESSION "Dynamics::|Solver::|in3d")
endif()
