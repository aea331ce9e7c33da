# tumble::io: scene files and meshes, on the public API only. Its one dependency is a header, and reaches no user.

find_package(nlohmann_json 3.10 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
list(FILTER sources EXCLUDE REGEX "^src/import/")
add_library(tumble_io)
# actions.cpp instantiates one member of a class that group.cpp instantiates whole, which clang refuses in one batch.
tumble_add_batches(tumble_io "${sources}"
  actions "src/scene/actions" scene "src/scene/" save "src/save/" mesh "src/mesh/" text "src/")
add_library(tumble::io ALIAS tumble_io)
tumble_target_defaults(tumble_io)
tumble_precompile_standard_headers(tumble_io)
target_include_directories(tumble_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(tumble_io PUBLIC tumble::tumble PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT MSVC)
  target_compile_options(tumble_io PRIVATE -ffunction-sections -fdata-sections)
endif()

if(TUMBLE_BUILD_IMPORT)
  add_subdirectory(src/import)
endif()
