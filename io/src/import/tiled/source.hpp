// One of Tiled's files, whichever form it has.
#pragma once

#include "import/element.hpp"

namespace tumble::io::tiled {

/// Parses XML or JSON. The root's tag is "map", "tileset" or "template", if the file is one of those.
std::unique_ptr<Source> parse_source(std::string_view bytes, const std::string& path, const std::string& name);

}  // namespace tumble::io::tiled
