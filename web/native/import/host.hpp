// What the importer asks of JavaScript. It is a module of its own, whose memory goes when an import has ended.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tumble::web {

/// src/import/requests.ts has the same order.
enum class Request : uint8_t { Options, File, Base64, Deflate, Zstd, Xml, Meshopt, Draco, Line, Finish };

/// Throws a `Failure` with JavaScript's cause.
std::string ask(Request request, std::string_view bytes = {}, std::initializer_list<size_t> numbers = {});

}  // namespace tumble::web
