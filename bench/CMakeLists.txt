# The benchmarks. Peers take part if they are installed under CMAKE_PREFIX_PATH.

foreach(dimensions 2 3)
  set(target bench_rays_${dimensions}d)
  add_executable(${target} rays/main.cpp rays/scenes.cpp rays/tumble.cpp)
  tumble_target_internals(${target} ${dimensions})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE tumble::tumble)
endforeach()

# An adapter is a library of its own, so that a peer's compiler options reach nothing else.
function(tumble_add_peer name package dimensions)
  find_package(${package} QUIET CONFIG)
  if(NOT TARGET ${package}::${package})
    message(STATUS "${package} is not installed, so the benchmarks run without it")
    return()
  endif()
  add_library(bench_${name} STATIC rays/${name}.cpp)
  tumble_target_internals(bench_${name} ${dimensions})
  target_link_libraries(bench_${name} PRIVATE ${package}::${package})
  target_link_libraries(bench_rays_${dimensions}d PRIVATE bench_${name})
  string(TOUPPER ${name} upper)
  set_property(SOURCE rays/main.cpp APPEND PROPERTY COMPILE_DEFINITIONS TUMBLE_BENCH_${upper})
endfunction()

tumble_add_peer(box2d box2d 2)
tumble_add_peer(box3d box3d 3)
tumble_add_peer(jolt Jolt 3)
