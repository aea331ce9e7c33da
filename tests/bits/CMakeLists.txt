# same_bits compares the results of this build with hashes.txt, and the target renew_hashes writes that file anew.

function(tumble_add_bits_program name player)
  add_executable(${name} ${ARGN} main.cpp)
  tumble_plain_test_code(${name} 0)
  foreach(dimensions 2 3)
    add_library(${name}_${dimensions}d OBJECT ${ARGN} scenes.cpp ${player})
    tumble_plain_test_code(${name}_${dimensions}d ${dimensions})
    target_link_libraries(${name} PRIVATE ${name}_${dimensions}d)
  endforeach()
endfunction()

tumble_add_bits_program(same_bits "")
target_link_libraries(same_bits PRIVATE player)
foreach(part scalar wide threads)
  add_test(NAME same_bits_${part} COMMAND same_bits ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt --${part})
endforeach()
add_custom_target(renew_hashes same_bits ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt --renew)

# A game that has these flags for its own code alone. It inlines nothing and comes first in the link, so the library
# gets the game's copy of every inline function that they share.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CROSSCOMPILING)
  get_target_property(player_sources player_2d SOURCES)
  tumble_add_bits_program(same_bits_fast_game "${player_sources}" EXCLUDE_FROM_ALL)
  foreach(dimensions 2 3)
    target_compile_options(same_bits_fast_game_${dimensions}d PRIVATE -O2 -fno-inline -ffast-math -ffp-contract=fast -march=native)
  endforeach()
  target_link_options(same_bits_fast_game PRIVATE -ffast-math)
endif()
