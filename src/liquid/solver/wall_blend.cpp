#include "liquid/solver/wall_blend.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

float overlap_of(const WallContact& a, const WallContact& b) {
  return max(dot(a.facing, b.facing), 0.0f) * (1 - tuning::wall_independence);
}

/// The contacts that have a part, with the LDLᵀ factors of their overlaps.
class ActiveSet {
 public:
  [[nodiscard]] std::span<WallContact* const> items() const { return {items_, count_}; }

  /// False if the others leave it no room.
  bool add(WallContact& contact) {
    float *row = lower_[count_], pivot = 1;
    for (size_t i = 0; i < count_; ++i) {
      float value = overlap_of(contact, *items_[i]);
      for (size_t k = 0; k < i; ++k) value -= row[k] * lower_[i][k] * lower_[k][k];
      row[i] = value / lower_[i][i];
      pivot -= row[i] * value;
    }
    if (!(pivot > tuning::wall_independence / 2)) return false;
    row[count_] = pivot;
    items_[count_++] = &contact;
    return true;
  }
  void remove(size_t index) {
    const size_t end = std::exchange(count_, index);
    for (size_t i = index + 1; i < end; ++i) add(*items_[i]);
  }
  void solve(float WallContact::* given, float* found) const {
    for (size_t i = 0; i < count_; ++i) {
      found[i] = items_[i]->*given;
      for (size_t k = 0; k < i; ++k) found[i] -= lower_[i][k] * found[k];
    }
    for (size_t i = count_; i-- > 0;) {
      found[i] /= lower_[i][i];
      for (size_t k = i + 1; k < count_; ++k) found[i] -= lower_[k][i] * found[k];
    }
  }

 private:
  size_t count_ = 0;
  WallContact* items_[tuning::most_walls];
  float lower_[tuning::most_walls][tuning::most_walls];  ///< The pivots are on its diagonal.
};

}  // namespace

bool blend_nearnesses(std::span<WallContact> contacts) {
  ActiveSet active;
  float parts[tuning::most_walls];
  for (size_t round = 0; round < contacts.size(); ++round) {
    WallContact* worst = nullptr;
    float most = 0;
    for (WallContact& contact : contacts) {
      float lack = contact.nearness;
      for (size_t i = 0; i < active.items().size() && lack > most; ++i)
        lack = active.items()[i] == &contact ? 0 : lack - parts[i] * overlap_of(contact, *active.items()[i]);
      if (lack > most) std::tie(worst, most) = std::pair(&contact, lack);
    }
    if (worst == nullptr || !active.add(*worst)) break;
    while (true) {
      active.solve(&WallContact::nearness, parts);
      const float* least = std::min_element(parts, parts + active.items().size());
      if (*least > 0 || active.items().size() == 1) break;
      active.remove(size_t(least - parts));
    }
  }
  for (WallContact& contact : contacts) {
    const auto place = size_t(std::ranges::find(active.items(), &contact) - active.items().begin());
    const float part = place < active.items().size() ? parts[place] : 0;
    contact.wetness *= part > 0 ? min(part / contact.nearness, 1.0f) : 0;
    contact.nearness = part;
  }
  if (active.items().size() < 2) return false;
  // The edge of a facet that is all but flush with a nearer one must not stop a particle, but leaves that to the other.
  for (WallContact* contact : active.items()) {
    for (WallContact* other : active.items()) {
      const float cosine = dot(contact->facing, other->facing);
      if (other->gap < contact->gap && other->gap - contact->gap * cosine < tuning::wall_shadow * other->gap &&
          cosine > 0)
        other->wetness = min(other->wetness + std::exchange(contact->wetness, 0.0f), 1.0f);
    }
  }
  return true;
}

void blend_pushes(std::span<WallContact> contacts) {
  ActiveSet active;
  for (WallContact& contact : contacts) {
    if (contact.nearness > 0 && !active.add(contact)) contact.push = 0;
  }
  float pushes[tuning::most_walls];
  active.solve(&WallContact::push, pushes);
  for (size_t i = 0; i < active.items().size(); ++i) active.items()[i]->push = pushes[i];
}

void cancel_pulls(std::span<WallContact> contacts) {
  for (WallContact& pulling : contacts) {
    for (WallContact& pushing : contacts) {
      if (!(pulling.push < 0 && pushing.push > 0)) continue;
      const float cosine = max(dot(pulling.facing, pushing.facing), 0.0f);
      const float common = min(-pulling.push, pushing.push) * square(cosine);
      pulling.push += common;
      pushing.push -= common * cosine;
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
