// The words that mean something, and how they yield to properties. docs/importing.md lists them.
#include "import/marks.hpp"

#include <algorithm>

#include "import/strings.hpp"

namespace tumble::io {
namespace {

constexpr std::string_view pickup_words = " coin pickup collectable collectible ";
/// These name places too, as in "Sky islands", so they count only at the end of a name or beside a word for a solid.
constexpr std::string_view vague_words = " back front above over shadow sky ";
constexpr std::string_view filler_words = " layer group tile object shape tilemap ";

constexpr std::pair<Role, std::string_view> vocabulary[] = {
    {Role::Collision, " collision collider collide collidable solid physics "},
    {Role::Solid, " wall platform obstacle block blocked blocking blocker bound boundary boundaries "},
    {Role::Ground, " ground floor terrain slope "},
    {Role::Sensor, " sensor trigger zone ladder checkpoint "},
    {Role::Sensor, pickup_words},
    {Role::Gameplay,
     " spawn spawner player enemy enemies npc entity entities item camera start exit goal portal warp area region"
     " patrol path route waypoint "},
    {Role::Background, " background bg back backdrop deco decor decoration shadow sky parallax "},
    {Role::Foreground, " foreground fg front overlay above over "},
};

bool is_among(std::string_view list, const std::string& word) {
  return listed(list, word) || (word.ends_with('s') && listed(list, word.substr(0, word.size() - 1)));
}

Role role_of_word(const std::string& word) {
  const auto* found = std::ranges::find_if(vocabulary, [&](const auto& it) { return is_among(it.second, word); });
  return found == std::end(vocabulary) ? Role::None : found->first;
}

bool is_number(const std::string& word) { return word[0] <= '9'; }

// As in English, the last word that means something decides: an ItemBlock is a block.
Role role_of(std::vector<std::string> words) {
  // "Zone 8" is a place.
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == "zone" && is_number(words[i + 1])) words[i] = "place";
  }
  std::erase_if(words, [](const std::string& word) { return is_number(word) || is_among(filler_words, word); });
  Role last = Role::None, picture = Role::None;
  bool collision = false, gameplay = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const Role role = role_of_word(words[i]);
    const bool solid = role == Role::Collision || role == Role::Solid;
    if (solid && i > 0 && listed(" no non not ", words[i - 1])) return Role::NotSolid;
    collision |= role == Role::Collision;
    gameplay |= role == Role::Gameplay;
    if (role != Role::Background && role != Role::Foreground) {
      if (role != Role::None) last = role;
    } else if (!is_among(vague_words, words[i]) || i + 1 == words.size() || is_among(" wall ", words[i + 1])) {
      picture = role;
    }
  }
  const auto ends_in = [&](std::string_view list) { return !words.empty() && is_among(list, words.back()); };
  if (collision && (last != Role::Sensor || ends_in(" zone "))) return Role::Collision;
  // "Background walls" are a picture, and "Camera bounds" stop only the camera.
  if (picture != Role::None && last != Role::Sensor) return picture;
  return gameplay && ends_in(" bound boundary boundaries ") ? Role::Gameplay : last;
}

}  // namespace

bool mentions(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return is_among(list, word); });
}

Marks Marks::of_name(std::string_view name, NameOf what) {
  const std::vector<std::string> words = words_of(name);
  Marks marks{role_of(words)};
  if (what == NameOf::Group && (marks.role == Role::Sensor || marks.role == Role::Gameplay)) marks.role = Role::None;
  if (marks.role == Role::Sensor && mentions(name, pickup_words)) marks.words.set(Trait::Merge, "false");
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "oneway" || (i > 0 && words[i - 1] == "one" && words[i] == "way"))
      marks.words.set(Trait::OneWay, "up");
    if (what == NameOf::Class && listed(" static dynamic kinematic ", words[i])) marks.words.set(Trait::Type, words[i]);
  }
  return marks;
}

Marks Marks::with(const Marks& later) const {
  return {later.role != Role::None ? later.role : role, words.with(later.words), defaults.with(later.defaults),
          own.with(later.own)};
}

Marks Marks::holding(const Marks& inner) const {
  // What lies in a layer for solids or sensors is one of the two, whatever else its name says.
  const bool decides = inner.suggests_solid() || inner.role == Role::Sensor || inner.role == Role::NotSolid;
  const bool prevails = decides || (inner.role != Role::None && !suggests_solid() && role != Role::Sensor);
  return {prevails ? inner.role : role,
          words.with(inner.words),
          {},
          defaults.with(own).with(inner.defaults).with(inner.own)};
}

bool Marks::is_marked() const {
  const Traits given = defaults.with(own);
  return given.has(Trait::Solid) ? given.is(Trait::Solid) : given.is(Trait::Implied);
}

Traits Marks::traits() const {
  Traits given = defaults.with(own), suggested = words;
  if (given.has(Trait::Mass) && !given.has(Trait::Type)) given.set(Trait::Type, "dynamic");
  // A sensor that fell would fall for ever.
  if (role == Role::Sensor && !given.is(Trait::Solid) && given.get(Trait::Type) != "dynamic")
    suggested.set(Trait::Sensor, "true");
  if (suggests_solid() || suggested.implies_solid()) suggested.set(Trait::Solid, "true");
  if (role == Role::NotSolid) suggested.set(Trait::Solid, "false");
  if (is_marked()) given.set(Trait::Solid, "true");
  return suggested.with(given);
}

}  // namespace tumble::io
