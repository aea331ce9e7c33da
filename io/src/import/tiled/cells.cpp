// The cells of tile layers: their encodings, and what a global tile id means.
#include <algorithm>
#include <charconv>

#include "failure.hpp"
#include "import/codecs/codecs.hpp"
#include "import/strings.hpp"
#include "import/tiled/map.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

constexpr int64_t max_index = INT32_MAX;

using Unpacker = std::string (*)(std::string_view, size_t);

constexpr json::Choice<bool> is_base64[] = {{"csv", false}, {"base64", true}};
constexpr json::Choice<Unpacker> unpackers[] = {
    {"none", nullptr}, {"zlib", from_deflate}, {"gzip", from_deflate}, {"zstd", from_zstd}};

std::vector<uint32_t> gids_in_list(std::string_view text) {
  constexpr std::string_view separators = ", \t\r\n";
  std::vector<uint32_t> gids;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    // Some tools write a flipped tile as a negative number.
    int64_t gid = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), gid);
    if (error != std::errc() || end != word.data() + word.size() || gid < INT32_MIN || gid > UINT32_MAX) {
      throw Failure("cell " + std::to_string(gids.size() + 1) + ": " + in_quotes(word) + " is not a tile id");
    }
    gids.push_back(uint32_t(gid));
    at += word.size();
  }
  return gids;
}

std::vector<uint32_t> gids_in_base64(std::string_view text, Unpacker unpack, size_t count) {
  std::string bytes = from_base64(text);
  if (unpack != nullptr && !bytes.empty()) bytes = unpack(bytes, 4 * count);
  if (bytes.size() % 4 != 0) throw Failure("its " + counted(bytes.size(), "byte") + " do not make whole tile ids");
  std::vector<uint32_t> gids(bytes.size() / 4);
  for (size_t i = 0; i < gids.size(); ++i) gids[i] = little_endian(bytes, 4 * i);
  return gids;
}

/// `holder` has the text, which is encoded as `data` says.
std::vector<uint32_t> read_gids(const Element& holder, const Element& data, int64_t columns, int64_t rows,
                                int64_t& budget) {
  budget -= columns * rows;
  if (budget < 0) holder.fail("the map's layers are over the limit of 64 million cells");
  const auto count = size_t(columns * rows);
  const bool base64 = data.choose("encoding", is_base64);
  const Unpacker unpack = data.choose("compression", unpackers);
  std::vector<uint32_t> gids;
  try {
    gids = base64 ? gids_in_base64(holder.text, unpack, count) : gids_in_list(holder.text);
  } catch (const Failure& failure) {
    holder.fail(failure.what());
  }
  if (gids.size() != count) {
    holder.fail("it has " + counted(gids.size(), "cell") + ", but " + std::to_string(columns) + " x " +
                std::to_string(rows) + " needs " + std::to_string(count));
  }
  return gids;
}

}  // namespace

std::vector<Chunk> read_chunks(const Element& layer, const Element& map, int64_t& budget) {
  const Element* data = layer.child("data");
  if (data == nullptr) return {};
  const int64_t left = layer.whole("x", -max_index, max_index, 0), top = layer.whole("y", -max_index, max_index, 0);
  std::vector<Chunk> chunks;
  for (const Element& chunk : data->children) {
    if (chunk.tag != "chunk") continue;
    const int64_t columns = chunk.whole("width", 0, max_index), rows = chunk.whole("height", 0, max_index);
    chunks.push_back({left + chunk.whole("x", -max_index, max_index), top + chunk.whole("y", -max_index, max_index),
                      columns, read_gids(chunk, *data, columns, rows, budget)});
  }
  const bool blank = data->text.find_first_not_of(" \t\r\n") == std::string::npos;
  if (!chunks.empty() || (blank && map.flag("infinite", false))) return chunks;

  const auto extent = [&](std::string_view key) { return (layer.has(key) ? layer : map).whole(key, 0, max_index); };
  chunks.push_back({left, top, extent("width"), read_gids(*data, *data, extent("width"), extent("height"), budget)});
  return chunks;
}

std::optional<TileUse> tile_of(uint32_t gid, const Palette& palette, const Element& owner) {
  const uint32_t number = gid & 0x0fff'ffff;
  if (number == 0) return std::nullopt;
  auto entry = palette.upper_bound(number);
  if (entry == palette.begin()) owner.fail("no tileset has the tile " + std::to_string(number));
  --entry;
  const auto bit = [&](int index) { return ((gid >> index) & 1) != 0; };
  return TileUse{entry->second, number - entry->first, bit(31), bit(30), bit(29), bit(28)};
}

}  // namespace tumble::io::tiled
