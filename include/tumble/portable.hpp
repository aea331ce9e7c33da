// Snapshots as bytes for another machine, and finding where two snapshots differ.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tumble/handle.hpp"
#include "tumble/result.hpp"
#include "tumble/shape.hpp"
#include "tumble/snapshot.hpp"

namespace tumble {

/// The first body that is not the same in two snapshots.
struct Difference {
  Id body = 0;           ///< Its id.
  std::string name;      ///< Its name, which may be empty.
  std::string quantity;  ///< Named as by the methods of a body, such as "velocity"; or "existence".
  std::string message;   ///< All of that in a sentence, with the two values.
};

namespace nd {

/// How a snapshot is written as bytes, or read from them.
template <int D>
struct PortableOptions {
  /// What the receiver has already, such as a level. The writer names these and their parts by their content hashes,
  /// and the reader looks for such hashes among them.
  std::vector<Shape<D>> known_shapes;
};

/// The portable form of a snapshot, with its geometry. This version of the engine reads it on any platform.
template <int D>
[[nodiscard]] std::vector<uint8_t> to_bytes(const Snapshot<D>& snapshot, const PortableOptions<D>& options = {});

/// Reads the portable form, as in `from_bytes<2>(bytes)`. It fails on bytes that are damaged, cut short, or of another
/// version or dimension. A world that restores the result keeps its handles to the objects whose ids are in both.
template <int D>
Result<Snapshot<D>> from_bytes(std::span<const uint8_t> bytes, const PortableOptions<D>& options = {});

/// The shapes of a snapshot's colliders, each once.
template <int D>
[[nodiscard]] std::vector<Shape<D>> shapes_of(const Snapshot<D>& snapshot);

/// A hash of what a shape is made of, the same on every platform. It is 0 for a shape that cannot be used.
template <int D>
[[nodiscard]] uint64_t content_hash(const Shape<D>& shape);

/// Compares the bodies of two snapshots bit for bit, in the order of `World::bodies`. Nothing if they all agree.
template <int D>
[[nodiscard]] std::optional<Difference> first_difference(const Snapshot<D>& a, const Snapshot<D>& b);

}  // namespace nd
}  // namespace tumble
