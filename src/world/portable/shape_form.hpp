// Shapes in the portable form. Each is a recipe from which the reader builds the same bits, and is named by the hash of
// that recipe. A compound's recipe names its parts.
#pragma once

#include <string>

#include "geometry/primitives/geometry.hpp"
#include "world/portable/coder.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A reader leaves it null if it cannot be built.
void code_soft_shape(Coder& coder, std::shared_ptr<const ShapeData>& shape);

class ShapeForm {
 public:
  /// These, and their parts, are named but never written.
  explicit ShapeForm(std::span<const Shape> known);

  /// Codes a list of shapes. A writer's are all different, as `place_of` leaves them.
  void code_list(Coder& coder);
  /// For a writer: adds a shape to the list, unless one that is made alike is there.
  uint32_t place_of(const Shape& shape);
  /// For a reader: the shape at a place in the list, or null.
  [[nodiscard]] const Shape* at(uint32_t place) const;

  /// Also takes note of the shape, and of its recipe if that is new.
  uint64_t hash_of(const Shape& shape);

  /// The hash of a shape that a reader lacked.
  std::optional<uint64_t> missing;

 private:
  struct Recipe;
  struct Entry {
    Shape shape;
    uint32_t place = none;
  };

  Recipe recipe_of(const Shape& shape);
  Shape build(Coder& coder, const Recipe& recipe);
  Shape build_compound(Coder& coder, const Recipe& recipe);
  Shape find(Coder& coder, uint64_t hash);

  Map<uint64_t, Entry> by_hash_;
  /// Never walked, so addresses decide no order.
  Map<const ShapeData*, uint64_t> hashes_;
  Array<uint64_t> list_;
  /// The new ones, parts before their wholes.
  Array<uint8_t> recipes_;
};

}  // namespace tumble::core::TUMBLE_DIM
