// The API of the portable form, and its envelope.
//
// In every version the bytes begin with a mark, their length and the version's name, and end with a checksum of the
// rest.
#include "tumble/portable.hpp"

#include "base/float_mode.hpp"
#include "world/portable/form.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

constexpr std::string_view form_mark = "Tumble snapshot";
constexpr size_t length_place = 1 + form_mark.size(), word_size = 8;

enum class Content : uint8_t { Nothing, CollisionWorld, World };

std::string own_version() { return TUMBLE_VERSION ", form " + std::to_string(form_revision); }

void code_content(Coder& coder, SnapshotData& data, ShapeForm& shapes) {
  code_space(coder, data, shapes);
  if (data.collision_only) return;
  for (const auto part : {code_dynamics, code_joints, code_world}) {
    if (coder.ok()) part(coder, static_cast<SimulatedSnapshot&>(data));
  }
}

/// Reads as far as the content, and returns the fault if there is one.
std::string open_envelope(std::span<const uint8_t> bytes, Coder& coder) {
  const auto number = [](uint64_t value) { return std::to_string(value); };
  const std::string start = char(form_mark.size()) + std::string(form_mark);
  if (!std::equal(bytes.begin(), bytes.begin() + ptrdiff_t(min(bytes.size(), start.size())), start.begin()))
    return "the bytes are not a snapshot";
  if (bytes.size() < length_place + 2 * word_size)
    return "the snapshot is truncated: it has only " + number(bytes.size()) + " bytes";
  const std::span<const uint8_t> covered = bytes.first(bytes.size() - word_size);
  coder = Coder(covered.subspan(length_place));
  if (const uint64_t length = coder.fixed(0, word_size); length != bytes.size()) {
    return std::string("the snapshot is ") + (length > bytes.size() ? "truncated" : "damaged") + ": it has " +
           number(bytes.size()) + " bytes and should have " + number(length);
  }
  if (Coder(bytes.last(word_size)).fixed(0, word_size) != hash_bytes(covered))
    return "the snapshot is damaged: its checksum is wrong";
  std::string version(coder.text({}).substr(0, 40));
  if (version != own_version()) {
    std::ranges::replace_if(version, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return "the snapshot is of another version (" + version + ") than this (" + own_version() + ")";
  }
  if (const uint64_t dimensions = coder.fixed(0, 1); dimensions != dim)
    return "the snapshot is of a world in " + number(dimensions) + "D, not " + number(dim) + "D";
  return {};
}

}  // namespace

void seal_form(std::span<uint8_t> bytes) {
  if (bytes.size() < length_place + 2 * word_size) return;
  const auto store = [&](size_t place, uint64_t word) {
    for (size_t i = 0; i < word_size; ++i) bytes[place + i] = uint8_t(word >> 8 * i);
  };
  store(length_place, bytes.size());
  store(bytes.size() - word_size, hash_bytes(bytes.first(bytes.size() - word_size)));
}

}  // namespace tumble::core::TUMBLE_DIM

namespace tumble::nd {

using namespace core;
using namespace core::TUMBLE_DIM;

template <int D>
std::vector<uint8_t> to_bytes(const Snapshot<D>& snapshot, const PortableOptions<D>& options) {
  const StandardFloatMode float_mode;
  const SnapshotData* data = SnapshotData::of(snapshot);
  Coder coder;
  coder.text(form_mark);
  coder.fixed(0, word_size);
  coder.text(own_version());
  coder.fixed(dim, 1);
  const Content content = data == nullptr        ? Content::Nothing
                          : data->collision_only ? Content::CollisionWorld
                                                 : Content::World;
  coder.whole(uint64_t(content), uint64_t(Content::World));
  if (data != nullptr) {
    ShapeForm shapes(options.known_shapes);
    code_content(coder, *copy_of(*data), shapes);
  }
  coder.fixed(0, word_size);
  seal_form(coder.output());
  return std::move(coder.output());
}

template <int D>
Result<Snapshot<D>> from_bytes(std::span<const uint8_t> bytes, const PortableOptions<D>& options) {
  const StandardFloatMode float_mode;
  Coder coder;
  if (std::string fault = open_envelope(bytes, coder); !fault.empty()) return Error{std::move(fault)};
  const auto content = Content(coder.whole(0, uint64_t(Content::World)));
  ShapeForm shapes(options.known_shapes);
  std::shared_ptr<SnapshotData> data;
  if (content != Content::Nothing) {
    data = content == Content::World ? share<SimulatedSnapshot>() : share<SnapshotData>();
    data->collision_only = content == Content::CollisionWorld;
    data->adopt = adopt_serials;
    code_content(coder, *data, shapes);
  }
  if (shapes.missing) {
    return Error{"the snapshot needs a shape that is not among known_shapes: its content hash is " +
                 std::to_string(*shapes.missing)};
  }
  if (!coder.require(coder.rest().empty(), "it goes on past its end"))
    return Error{std::string("the snapshot is damaged: ") + coder.fault()};
  return SnapshotData::wrap(std::move(data));
}

template <int D>
std::vector<Shape<D>> shapes_of(const Snapshot<D>& snapshot) {
  std::vector<Shape<D>> shapes;
  if (snapshot.empty()) return shapes;
  const SpaceState& space = SnapshotData::of(snapshot)->space;
  Map<const Geometry*, bool> seen;
  for (const ColliderRecord& collider : space.colliders) {
    if (collider.identity.serial != 0 && seen.try_emplace(&space.shapes.geometry(collider.shape)).second)
      shapes.push_back(space.shapes.shape(collider.shape));
  }
  return shapes;
}

template <int D>
uint64_t content_hash(const Shape<D>& shape) {
  const StandardFloatMode float_mode;
  return shape ? ShapeForm({}).hash_of(shape) : 0;
}

template std::vector<uint8_t> to_bytes(const Snapshot<dim>&, const PortableOptions<dim>&);
template Result<Snapshot<dim>> from_bytes(std::span<const uint8_t>, const PortableOptions<dim>&);
template std::vector<Shape<dim>> shapes_of(const Snapshot<dim>&);
template uint64_t content_hash(const Shape<dim>&);

}  // namespace tumble::nd
