# The benchmarks. Peers take part if they are installed under CMAKE_PREFIX_PATH.

foreach(dimensions 2 3)
  set(target bench_rays_${dimensions}d)
  add_executable(${target} rays/main.cpp rays/scenes.cpp rays/tumble.cpp)
  tumble_target_internals(${target} ${dimensions})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE tumble::tumble)

  set(peer box${dimensions}d)
  find_package(${peer} QUIET CONFIG)
  if(TARGET ${peer}::${peer})
    target_sources(${target} PRIVATE rays/${peer}.cpp)
    target_link_libraries(${target} PRIVATE ${peer}::${peer})
    target_compile_definitions(${target} PRIVATE TUMBLE_BENCH_PEER="${peer}")
  else()
    message(STATUS "${peer} is not installed: ${target} times Tumble alone")
  endif()
endforeach()
