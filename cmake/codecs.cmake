# Finds the libraries that tumble::import links: `tumble_codecs` lists their targets, and `tumble_missing_codecs` the
# names of those that were not found.

set(tumble_codecs "")
set(tumble_missing_codecs "")

# For libraries whose own CMake package is missing on many systems, or names its targets differently on each.
macro(_tumble_find_codec name header)
  find_path(TUMBLE_${name}_INCLUDE_DIR ${header})
  find_library(TUMBLE_${name}_LIBRARY NAMES ${ARGN})
  if(TUMBLE_${name}_INCLUDE_DIR AND TUMBLE_${name}_LIBRARY AND NOT TARGET tumble::${name})
    add_library(tumble::${name} UNKNOWN IMPORTED)
    set_target_properties(tumble::${name} PROPERTIES
      IMPORTED_LOCATION "${TUMBLE_${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${TUMBLE_${name}_INCLUDE_DIR}")
  endif()
endmacro()

find_package(pugixml 1.11 QUIET)
find_package(ZLIB QUIET)
_tumble_find_codec(zstd zstd.h zstd zstd_static)
_tumble_find_codec(libb64 b64/cdecode.h b64)
_tumble_find_codec(meshoptimizer meshoptimizer.h meshoptimizer)
_tumble_find_codec(draco draco/compression/decode.h draco)

foreach(_tumble_codec pugixml::pugixml ZLIB::ZLIB tumble::zstd tumble::libb64 tumble::meshoptimizer tumble::draco)
  if(TARGET ${_tumble_codec})
    list(APPEND tumble_codecs ${_tumble_codec})
  else()
    string(REGEX REPLACE ".*::" "" _tumble_codec ${_tumble_codec})
    list(APPEND tumble_missing_codecs ${_tumble_codec})
  endif()
endforeach()
