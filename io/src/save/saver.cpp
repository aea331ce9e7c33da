// Values that need care to read back the same.
#include "save/saver.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "failure.hpp"
#include "json/document.hpp"

namespace tumble::io {
namespace {

/// An angle that gives exactly these bits, if there is one. Along the circle they change monotonically.
std::optional<double> find_angle(const nd::Rotation<2>& rotation, double near) {
  double low = near - 1e-6 * std::abs(near), high = near + 1e-6 * std::abs(near), angle = near;
  for (int round = 0; round < 40; ++round, angle = (low + high) / 2) {
    const auto tried = nd::Rotation<2>::from_angle(angle);
    if (tried == rotation) return angle;
    const double ahead =
        (double(rotation.sin) - tried.sin) * rotation.cos - (double(rotation.cos) - tried.cos) * rotation.sin;
    (ahead > 0 ? low : high) = angle;
  }
  return {};
}

/// The angle with fewer digits, if that gives the same rotation.
double shortened(double angle) {
  const auto rotation = nd::Rotation<2>::from_angle(angle);
  for (const double scale : {1e4, 1e7, 1e9}) {
    const double rounded = std::round(angle * scale) / scale;
    if (nd::Rotation<2>::from_angle(rounded) == rotation) return rounded;
  }
  return angle;
}

}  // namespace

// A simulated rotation is a little off the unit circle, so no angle may give it. That of the nearest one is then taken.
double steady_angle(const nd::Rotation<2>& rotation) {
  const auto angle_of = [](const nd::Rotation<2>& r) { return exact::atan2(double(r.sin), double(r.cos)); };
  if (const std::optional<double> angle = find_angle(rotation, angle_of(rotation))) return shortened(*angle);
  const auto nearest = nd::Rotation<2>::from_angle(angle_of(rotation));
  return shortened(find_angle(nearest, angle_of(nearest)).value_or(angle_of(nearest)));
}

void Members::write(uint64_t value) const {
  if (value < uint64_t{1} << 53) {
    to_.value(value);
    return;
  }
  char digits[16];
  to_.value("0x" + std::string(digits, std::to_chars(digits, digits + sizeof digits, value, 16).ptr));
}

void check_size(const Field& field, float value) {
  const bool bounded = field.range.rule == saved::Rule::NotNegative || field.range.rule == saved::Rule::Positive;
  if (bounded && value > 1e15) throw Failure(std::string("a default ") + field.name + " lies beyond the limit of 1e15");
}

void check_name(const std::string& name) {
  if (std::ranges::all_of(name, [](char letter) { return static_cast<unsigned char>(letter) < 0x80; })) return;
  // The parser is the judge of what will load.
  try {
    json::parse(Writer().value(name).text());
  } catch (const Failure&) {
    std::string shown = name;
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    throw Failure("the name \"" + shown + "\" is not UTF-8, which a scene file must be");
  }
}

template <int D>
Saver<D>::Saver(const nd::BasicWorld<D>& its_world) : world(its_world), bodies(its_world.bodies()) {
  for (const nd::Body<D>& body : bodies) ++name_counts_[body.name()];
}

template <int D>
void Saver<D>::refer_to(const nd::Body<D>& body) {
  if (const std::string name = body.name(); !name.empty() && name_counts_[name] == 1)
    put.write(name);
  else
    to.value(body.id());
}

template struct Saver<2>;
template struct Saver<3>;

}  // namespace tumble::io
