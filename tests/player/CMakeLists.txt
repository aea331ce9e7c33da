# player_2d and player_3d: see game.hpp.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(dimensions 2 3)
  add_library(player_${dimensions}d STATIC ${sources})
  tumble_plain_test_code(player_${dimensions}d ${dimensions})
  tumble_precompile_standard_headers(player_${dimensions}d)
endforeach()
add_library(player INTERFACE)
target_link_libraries(player INTERFACE player_2d player_3d)
