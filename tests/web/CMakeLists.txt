# The native side of the web package's tests, which scripts/web runs.

add_executable(snapshot_server snapshot_server.cpp)
tumble_plain_test_code(snapshot_server 0)
