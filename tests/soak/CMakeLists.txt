# The release script runs a million steps.

add_executable(soak main.cpp)
tumble_plain_test_code(soak 0)
foreach(dimensions 2 3)
  add_library(soak_${dimensions}d OBJECT churn.cpp)
  tumble_plain_test_code(soak_${dimensions}d ${dimensions})
  target_link_libraries(soak PRIVATE soak_${dimensions}d)
endforeach()
target_link_libraries(soak PRIVATE player)
# A shorter game is still growing to its usual size.
add_test(NAME soak_2d COMMAND soak 160000 --2d)
add_test(NAME soak_3d COMMAND soak 160000 --3d)
