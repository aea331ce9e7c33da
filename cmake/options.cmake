# Compiler options shared by the project's own targets. None of them reaches a user's code.

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC" AND MSVC_VERSION LESS 1930)
  message(FATAL_ERROR "Tumble needs Visual Studio 2022 or later: before it, /fp:precise fuses multiplies and adds")
endif()

function(tumble_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # The floating-point options come after a user's CMAKE_CXX_FLAGS, so -ffast-math there changes no result.
  if(MSVC)
    # A batch may have more sections than a plain object file can hold.
    target_compile_options(${target} PRIVATE /W4 /wd4661 /fp:precise /utf-8 /bigobj $<$<BOOL:${TUMBLE_WERROR}>:/WX>)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
    # To clang-cl, /fp:precise allows fused multiply-adds.
    target_compile_options(${target} PRIVATE
      "$<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off;-Wno-missing-field-initializers>")
  else()
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers $<$<BOOL:${TUMBLE_WERROR}>:-Werror>)
    # Clang warns of libstdc++ 12's own use of what it has deprecated, in every stable sort. GCC still tells of ours.
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>")
    # When GCC 12 packs numbers into one register it drops the rounding from double(float(x)), and it fuses the product
    # of two 2D rotations whatever -ffp-contract says. The kernels are wide without its help.
    target_compile_options(${target} PRIVATE
      "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;-fno-tree-loop-vectorize>")
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND target MATCHES "^tumble_")
    # At -O0 the square root of a double is a call to MinGW's own, which rounds twice in the x87 unit.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-Og>)
  endif()
  if(CMAKE_CXX_FLAGS MATCHES "sanitize=.*undefined" AND NOT target MATCHES "^tumble_(common|[23]d)")
    # That check needs type information, which the core's classes do not have.
    target_compile_options(${target} PRIVATE -fno-sanitize=vptr)
  endif()
endfunction()

# For code that includes the headers of src/. `dimensions` is 2, 3, or 0 for code that has none.
function(tumble_target_internals target dimensions)
  tumble_target_defaults(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  if(dimensions)
    target_compile_definitions(${target} PRIVATE TUMBLE_DIMENSIONS=${dimensions})
  endif()
  foreach(switch TUMBLE_PORTABLE TUMBLE_CHECKED)
    if(${switch})
      target_compile_definitions(${target} PRIVATE ${switch})
    endif()
  endforeach()
endfunction()

# Reading these takes as long as compiling most files. Batches read them seldom enough.
function(tumble_precompile_standard_headers target)
  if(NOT TUMBLE_BATCHES AND NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <bit> <chrono> <cmath> <functional> <map>
      <memory> <optional> <span> <string> <unordered_map> <vector>)
  endif()
endfunction()

# Keeps, of the files in the list `variable`, those that do not lie in the other dimension's folder.
function(tumble_keep_dimension variable dimensions)
  math(EXPR other "5 - ${dimensions}")
  list(FILTER ${variable} EXCLUDE REGEX "(^|/)${other}d/")
  set(${variable} ${${variable}} PARENT_SCOPE)
endfunction()
