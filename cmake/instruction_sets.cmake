# Which sets of kernels to build, in `instruction_sets`, and the flags of each, in `<set>_options`.
#
# A universal macOS binary compiles every file for each architecture with the same command. So a set's flags apply to
# its own architecture alone, and src/simd/sets.hpp leaves its kernels empty on the other.

set(architectures ${CMAKE_SYSTEM_PROCESSOR})
if(CMAKE_OSX_ARCHITECTURES)
  set(architectures ${CMAKE_OSX_ARCHITECTURES})
elseif(MSVC)
  # The system's processor is the host's, whatever Visual Studio is told to build for.
  set(architectures ${CMAKE_CXX_COMPILER_ARCHITECTURE_ID})
endif()

set(instruction_sets scalar)
if(TUMBLE_INSTRUCTION_SETS)
  set(instruction_sets ${TUMBLE_INSTRUCTION_SETS})
elseif(EMSCRIPTEN AND NOT TUMBLE_PORTABLE)
  list(APPEND instruction_sets wasm)
  add_compile_options(-msimd128)
elseif(NOT TUMBLE_PORTABLE)
  # Xcode may be given a variable of its own in place of a list.
  if(architectures MATCHES "x86_64|AMD64|amd64|x64|ARCHS_STANDARD")
    list(APPEND instruction_sets sse avx2 avx512)
  endif()
  if(architectures MATCHES "aarch64|arm64|ARM64|ARCHS_STANDARD")
    list(APPEND instruction_sets neon)
  endif()
endif()
foreach(set IN LISTS instruction_sets)
  if(NOT set MATCHES "^(scalar|sse|avx2|avx512|neon|wasm)$")
    message(FATAL_ERROR "TUMBLE_INSTRUCTION_SETS has \"${set}\". The sets are scalar, sse, avx2, avx512, neon and wasm")
  endif()
  string(TOUPPER ${set} upper)
  list(APPEND instruction_set_definitions TUMBLE_WANTS_${upper})
endforeach()

if(MSVC)
  set(avx2_options /arch:AVX2)
  set(avx512_options /arch:AVX512)
  return()
endif()
set(avx2_options -mavx2)
set(avx512_options -mavx512f -mavx512dq -mavx512vl)
if(CMAKE_OSX_ARCHITECTURES)
  list(TRANSFORM avx2_options PREPEND "SHELL:-Xarch_x86_64 ")
  list(TRANSFORM avx512_options PREPEND "SHELL:-Xarch_x86_64 ")
  list(APPEND avx2_options -Wno-unused-command-line-argument)
  list(APPEND avx512_options -Wno-unused-command-line-argument)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  # GCC otherwise copies a record of wide floats 16 bytes at a time, and reading those back whole stalls.
  list(APPEND avx2_options -mmove-max=256 -mstore-max=256)
  list(APPEND avx512_options -mmove-max=512 -mstore-max=512)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC aligns the stack to only 16 bytes on Windows, and yet spills wider registers with aligned moves.
  list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
  list(APPEND avx512_options -Wa,-muse-unaligned-vector-move)
endif()
