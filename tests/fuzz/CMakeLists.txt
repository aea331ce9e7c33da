# targets/NAME.cpp gives fuzz_NAME: a libFuzzer program in the `fuzz` preset, and a short seeded test in any other.

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_library(fuzz_driver OBJECT libfuzzer_driver.cpp)
  target_link_options(fuzz_driver INTERFACE -fsanitize=fuzzer)
else()
  add_library(fuzz_driver OBJECT seeded_driver.cpp)
endif()
tumble_plain_test_code(fuzz_driver 0)
add_custom_target(fuzzers)

# The seeded test runs `inputs` inputs. Any further arguments are libraries.
function(tumble_add_fuzzer name inputs)
  add_executable(fuzz_${name})
  foreach(dimensions 2 3)
    add_library(fuzz_${name}_${dimensions}d OBJECT targets/${name}.cpp)
    tumble_plain_test_code(fuzz_${name}_${dimensions}d ${dimensions})
    target_link_libraries(fuzz_${name}_${dimensions}d PRIVATE ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_${dimensions}d)
  endforeach()
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver)
  add_dependencies(fuzzers fuzz_${name})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${inputs} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
