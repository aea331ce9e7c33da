# tumble-fields, which tells scripts/schema of the options' fields.

add_executable(tumble_fields main.cpp)
tumble_target_defaults(tumble_fields)
set_target_properties(tumble_fields PROPERTIES OUTPUT_NAME tumble-fields RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tumble_fields PRIVATE ${PROJECT_SOURCE_DIR}/io/src)
target_link_libraries(tumble_fields PRIVATE tumble::io)
