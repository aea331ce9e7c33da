# tumble::import: a library of its own, so that a game that only loads scenes needs none of these dependencies.

find_package(pugixml 1.11 REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/zstd.cmake)
if(NOT TARGET tumble::zstd)
  message(FATAL_ERROR "tumble::import needs zstd. Install it, or set TUMBLE_BUILD_IMPORT to OFF")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tumble_import ${sources})
add_library(tumble::import ALIAS tumble_import)
tumble_target_defaults(tumble_import)
tumble_precompile_standard_headers(tumble_import)
target_include_directories(tumble_import PRIVATE ${PROJECT_SOURCE_DIR}/io/src)
target_link_libraries(tumble_import PUBLIC tumble::io PRIVATE pugixml::pugixml ZLIB::ZLIB tumble::zstd)
if(NOT MSVC)
  target_compile_options(tumble_import PRIVATE -ffunction-sections -fdata-sections)
endif()
