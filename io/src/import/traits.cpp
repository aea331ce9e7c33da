// The properties that mean something. docs/importing.md lists them.
#include "import/traits.hpp"

#include <algorithm>
#include <cmath>

#include "import/strings.hpp"
#include "json/writer.hpp"

namespace tumble::io {
namespace {

enum class Takes : uint8_t { Flag, Side, Name, BodyType, Number, NotNegative, Positive, Fraction };

struct Property {
  Trait trait;
  Takes takes;
  std::string_view names;  ///< Between spaces, without case or punctuation.
  std::string_view scene_key{};
};

constexpr Property properties[] = {
    {Trait::Solid, Takes::Flag, " solid issolid collides collide collision collider collidable "},
    {Trait::Merge, Takes::Flag, " merge "},
    {Trait::Sensor, Takes::Flag, " sensor issensor trigger istrigger ", "sensor"},
    {Trait::OneWay, Takes::Side, " oneway isoneway onewayplatform "},
    {Trait::Material, Takes::Name, " material "},
    {Trait::Density, Takes::NotNegative, " density ", "density"},
    {Trait::Friction, Takes::NotNegative, " friction ", "friction"},
    {Trait::Restitution, Takes::Fraction, " restitution bounce bounciness ", "restitution"},
    {Trait::RollingResistance, Takes::NotNegative, " rollingresistance ", "rolling_resistance"},
    {Trait::Type, Takes::BodyType, " bodytype "},
    {Trait::Mass, Takes::Positive, " mass ", "mass"},
    {Trait::GravityScale, Takes::Number, " gravityscale ", "gravity_scale"},
    {Trait::LinearDamping, Takes::NotNegative, " lineardamping ", "linear_damping"},
    {Trait::AngularDamping, Takes::NotNegative, " angulardamping ", "angular_damping"},
    {Trait::FixedRotation, Takes::Flag, " fixedrotation "},
    {Trait::Bullet, Takes::Flag, " bullet ", "bullet"},
};

constexpr std::string_view body_words = " static dynamic kinematic ";

/// "unity:isTrigger" gives "istrigger".
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name.substr(name.find_last_of(":.") + 1));
  std::erase_if(plain, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return plain;
}

const Property* find_property(const std::string& name) {
  const auto* found = std::ranges::find_if(properties, [&](const Property& it) { return listed(it.names, name); });
  return found == std::end(properties) ? nullptr : found;
}

/// The one spelling of a value, or nothing if the property does not take it.
std::optional<std::string> spelled(Takes takes, std::string_view value) {
  const std::string word = plain_name(value);
  const std::optional<bool> flag = flag_in(value);
  switch (takes) {
    case Takes::Name: return std::string(value);
    case Takes::BodyType: return listed(body_words, word) ? std::optional(word) : std::nullopt;
    case Takes::Flag: return flag ? std::optional<std::string>(*flag ? "true" : "false") : std::nullopt;
    case Takes::Side:
      if (flag) return *flag ? "up" : "false";
      return listed(" up down left right ", word) ? std::optional(word) : std::nullopt;
    default: break;
  }
  const std::optional<double> number = number_in(value);
  if (!number || std::abs(*number) > 1e12 || (takes != Takes::Number && *number < 0)) return std::nullopt;
  if ((takes == Takes::Positive && *number < 1e-12) || (takes == Takes::Fraction && *number > 1)) return std::nullopt;
  return json::Writer().value(float(*number)).text();
}

std::string_view expected(Takes takes) {
  switch (takes) {
    case Takes::Flag: return "true or false";
    case Takes::Side: return "true, false, up, down, left or right";
    case Takes::BodyType: return "static, dynamic or kinematic";
    case Takes::NotNegative: return "a number that is not negative";
    case Takes::Positive: return "a number above 0";
    case Takes::Fraction: return "a number from 0 to 1";
    default: return "a number";
  }
}

}  // namespace

bool Traits::knows(std::string_view property) { return find_property(plain_name(property)) != nullptr; }

std::string_view Traits::scene_key(Trait trait) {
  const auto* found = std::ranges::find(properties, trait, &Property::trait);
  return found == std::end(properties) ? std::string_view() : found->scene_key;
}

std::optional<std::string_view> Traits::read(std::string_view property, std::string_view value) {
  const std::string name = plain_name(property);
  // Games use these names for much else, so they count only with a value that fits.
  const std::string type = name.starts_with("is") ? name.substr(2) : name;
  if (listed(body_words, type) && flag_in(value).value_or(false)) set(Trait::Type, type);
  if (listed(" type body ", name) && listed(body_words, plain_name(value))) set(Trait::Type, plain_name(value));

  const Property* known = find_property(name);
  if (known == nullptr || without_blanks(value).empty()) return std::nullopt;
  const std::optional<std::string> spelling = spelled(known->takes, value);
  if (!spelling) return expected(known->takes);
  set(known->trait, *spelling);
  return std::nullopt;
}

bool Traits::implies_solid() const {
  return (has(Trait::OneWay) && !is_not(Trait::OneWay)) || is(Trait::Sensor) || has(Trait::Type) || has(Trait::Mass);
}

std::string_view Traits::get(Trait trait) const {
  const auto found = values_.find(trait);
  return found == values_.end() ? std::string_view() : found->second;
}

Traits Traits::with(const Traits& inner) const {
  Traits both = inner;
  both.values_.insert(values_.begin(), values_.end());
  return both;
}

Traits Traits::only(Trait first, Trait last) const {
  Traits some;
  for (const auto& [trait, value] : values_) {
    if (trait >= first && trait <= last && value != "false") some.set(trait, value);
  }
  return some;
}

}  // namespace tumble::io
