# The core library. Each file is compiled once per dimension, and each file named *_kernels.cpp once per instruction
# set as well, so a program links only the objects of the dimension that it uses.

add_library(tumble)
add_library(tumble::tumble ALIAS tumble)
target_compile_features(tumble PUBLIC cxx_std_20)
target_include_directories(tumble PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
find_package(Threads REQUIRED)
target_link_libraries(tumble PRIVATE Threads::Threads)

function(tumble_add_objects name dimensions)
  add_library(${name} OBJECT)
  tumble_target_internals(${name} ${dimensions})
  target_compile_definitions(${name} PRIVATE ${instruction_set_definitions} TUMBLE_VERSION="${PROJECT_VERSION}")
  if(BUILD_SHARED_LIBS)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if((BUILD_SHARED_LIBS OR CMAKE_POSITION_INDEPENDENT_CODE) AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # It would otherwise inline no function that another library could replace.
    target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  endif()
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
  endif()
  target_sources(tumble PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/instruction_sets.cmake)

function(tumble_add_kernels dimensions set)
  set(target tumble_${dimensions}d_${set})
  string(TOUPPER ${set} upper)
  tumble_add_objects(${target} ${dimensions})
  if(CMAKE_OSX_ARCHITECTURES)
    set(batch_condition TUMBLE_HAS_${upper})
  endif()
  tumble_add_batches(${target} "${kernels}" joints ".*/joints/" soft "soft/" liquid "liquid/" others ".")
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_compile_definitions(${target} PRIVATE TUMBLE_KERNELS_${upper})
  target_compile_options(${target} PRIVATE ${${set}_options})
  # Kernels move floats between records of different types. Compilers for Microsoft's ABI always allow that.
  if(MSVC)
    return()
  endif()
  # They rely on inlining even in a debug build.
  set(optimisation $<IF:$<BOOL:${TUMBLE_QUICK_BUILD}>,-O1,-O2>)
  if(set STREQUAL "scalar" AND NOT instruction_sets STREQUAL "scalar")
    # Beside a wide set they are only the reference. Under a sanitizer, optimising them takes ten times the compiling.
    set(optimisation $<IF:$<BOOL:${TUMBLE_QUICK_BUILD}>,-O0,-O1>)
  endif()
  target_compile_options(${target} PRIVATE ${optimisation} -fno-strict-aliasing)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS MATCHES "sanitize=address" AND NOT set STREQUAL "scalar")
    # Inline checks make a kernel twenty times as slow to compile. Here undefined behaviour traps with no message.
    target_compile_options(${target} PRIVATE -fsanitize-trap=undefined,float-cast-overflow
      -fno-sanitize-address-use-after-scope "SHELL:-mllvm -asan-instrumentation-with-call-threshold=0")
  endif()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(extras_files "^extras/")
set(decomposition_files "^geometry/decomposition/")
set(portable_files "^world/portable/|/difference\\.cpp$")
set(saving_files "^world/saving/")
foreach(module IN LISTS TUMBLE_LEAVE_OUT)
  if(NOT module MATCHES "^(extras|decomposition|portable|saving)$")
    message(FATAL_ERROR "TUMBLE_LEAVE_OUT has \"${module}\". It may have extras, decomposition, portable and saving")
  endif()
  list(FILTER sources EXCLUDE REGEX ${${module}_files})
endforeach()
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_kernels\\.cpp$")
list(FILTER sources EXCLUDE REGEX "_kernels\\.cpp$")

# Kernels go first, since they take longest.
foreach(dimensions IN LISTS TUMBLE_DIMENSIONS)
  foreach(set IN LISTS instruction_sets)
    tumble_add_kernels(${dimensions} ${set})
  endforeach()
endforeach()

tumble_add_objects(tumble_common 0)
tumble_take_files(sources "math/|simd/|base/" dimensionless)
tumble_add_batch(tumble_common all ${dimensionless})

foreach(dimensions IN LISTS TUMBLE_DIMENSIONS)
  set(own ${sources})
  tumble_keep_dimension(own ${dimensions})
  tumble_add_objects(tumble_${dimensions}d ${dimensions})
  tumble_precompile_standard_headers(tumble_${dimensions}d)
  # A program links whole batches, so what it may well do without is in a batch of its own.
  tumble_add_batches(tumble_${dimensions}d "${own}"
    decomposition "geometry/decomposition/"
    destruction "geometry/(cutting|terrain)/|world/(fracture|api/destruction)/"
    soft_models "soft/model/"
    soft_solver "soft/solver/"
    soft "(soft|world/soft|world/api/soft)/|world/portable/soft_"
    liquid_solver "liquid/solver/"
    liquid "(liquid|world/liquid|world/api/liquid)/|world/portable/liquid_"
    deformable "world/deformable/"
    geometry "geometry/"
    collision "collision/"
    dynamics "dynamics/"
    basic_world "world/(events|common|api/basic|api/queries)/"
    storage "world/(portable|saving|snapshot)/"
    ragdolls "world/(ragdoll|api/ragdoll)/"
    world "world/|controllers/"
    extras "extras/")
endforeach()
