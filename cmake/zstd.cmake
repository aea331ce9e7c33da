# Defines tumble::zstd if the library is found. Its own CMake package is missing on many systems, and names its targets
# differently on the others.

find_path(TUMBLE_ZSTD_INCLUDE_DIR zstd.h)
find_library(TUMBLE_ZSTD_LIBRARY NAMES zstd zstd_static)
if(TUMBLE_ZSTD_INCLUDE_DIR AND TUMBLE_ZSTD_LIBRARY AND NOT TARGET tumble::zstd)
  add_library(tumble::zstd UNKNOWN IMPORTED)
  set_target_properties(tumble::zstd PROPERTIES
    IMPORTED_LOCATION "${TUMBLE_ZSTD_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${TUMBLE_ZSTD_INCLUDE_DIR}")
endif()
