// Lets the bindings, each of which has its own copy of the engine, hear of every misuse that would be printed.
#pragma once

#include <string_view>

namespace tumble::core {

using MisuseSink = void (*)(std::string_view call, std::string_view cause);

/// Call it before anything else.
void divert_misuse(MisuseSink sink);

}  // namespace tumble::core
