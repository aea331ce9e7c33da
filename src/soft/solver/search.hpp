// Finds the contacts that a cluster could need for the rest of the step, if all keeps near the path that it is on.
#pragma once

#include "geometry/distance/part_search.hpp"
#include "soft/solver/contact.hpp"

namespace tumble::core::TUMBLE_DIM {

class ContactSearch {
 public:
  explicit ContactSearch(ClusterState& state) : state_(state) {}

  /// Whether anything has strayed from where the last search expected it.
  [[nodiscard]] bool is_due() const;
  /// Replaces the contacts. Soft ones come first and static ones last.
  void run(bool first);
  /// Adds contacts for the pairs that are about to meet.
  void promote_pairs();

 private:
  /// Where a member's nodes lie among the boxes.
  struct Side {
    const Member& member;
    const Patches& tree;
    const Aabb* boxes;
    uint32_t index;
  };

  // search.cpp.
  [[nodiscard]] Side side_of(uint32_t member) const;
  void set_paces(bool first);
  [[nodiscard]] bool set_insets(Member& member);
  void find_exposed(const Member& member);
  void sweep(uint32_t member);
  void find_layers();
  [[nodiscard]] const Vec& place(uint32_t row) const { return places_[row].value; }
  Counterpart& add_counterpart(uint32_t member, uint32_t collider, uint32_t part);
  [[nodiscard]] SoftContact new_contact(int own, int others, float radius) const;
  /// Keeps a contact if its plane may be reached.
  template <int Own, int Others>
  void offer(SoftContact& contact, float margin);

  // rigid_search.cpp.
  void search_links(uint32_t member, bool yielding);
  void search_statics(uint32_t member);
  void search_collider(const Side& side, uint32_t collider, bool slick);
  void search_part(const Side& side, const Placed& placed, const FoundPart& found, const Vec& motion, float swing);
  void add_particles(const Side& side, std::span<const uint32_t> particles, const Placed& placed,
                     const FoundPart& found, const Aabb& box);
  template <int Corners>
  void add_facets(const Side& side, const Patches::Patch& patch, const FoundPart& found, const Aabb& box);

  // soft_search.cpp.
  void search_pair(uint32_t member, uint32_t other);
  void search_self(uint32_t member);
  void search_within(const Side& side, uint32_t node);
  void search_between(const Side& a, uint32_t node_a, const Side& b, uint32_t node_b);
  void add_points_on_facets(const Side& a, uint32_t leaf_a, const Side& b, uint32_t leaf_b);
  std::span<const SoftPair> find_pairs(int kind);
  template <int Own, int Others>
  [[nodiscard]] SoftContact contact_of(const SoftPair& pair) const;
  template <int Own, int Others>
  void set_level(SoftPair& pair) const;
  [[nodiscard]] bool is_at_crossing(const SoftPair& pair, const Side& a, const Side& b) const;
  template <int Own, int Others>
  void keep(SoftPair pair, const Side& a, const Side& b);
  template <int Own, int Others>
  void promote();
  uint32_t list_edges(const Side& side, uint32_t leaf, const Aabb& box, bool all,
                      Array<const Patches::Edge*>& edges) const;
  void add_crossing_edges(const Side& a, uint32_t leaf_a, const Side& b, uint32_t leaf_b);
  void add_deepest();
  void find_normals(const Side& side);
  [[nodiscard]] const Vec& normal_of(const Side& side, uint32_t facet) const {
    return normals_[first_facet_[side.index] + facet];
  }
  [[nodiscard]] static Vec normal_of(const SoftPair& pair) {
    Vec normal;
    for (int axis = 0; axis < dim; ++axis) normal[axis] = pair.normal[axis];
    return normal;
  }
  [[nodiscard]] uint32_t counterpart_of(const Side& own) const {
    return counterparts_[own.index == first_member_ ? 0 : 1];
  }
  [[nodiscard]] float radius_of(const Counterpart& soft) const {
    return state_.members[soft.member].model->radius + state_.members[soft.other].model->radius;
  }
  void spare_neighbours(const Side& a, const Side& b, float least_apart);
  void begin_test(const Side& a, const Side& b, float margin);

  ClusterState& state_;
  float searched_at_ = 0;
  float horizon_ = 0;
  Vec drift_;  ///< The velocity of the frame in which paths are swept.
  // By row. The first two have their insets.
  Array<SoftRow> places_, ends_, rest_;
  Array<Aabb> sweeps_;
  Array<uint32_t> first_facet_;  ///< By member: among the normals, or none until they are needed.
  Array<Vec> normals_;           ///< Of a rope, they lie along it.
  Array<Aabb> boxes_;
  Array<uint32_t> first_box_;
  Array<uint8_t> bent_;  ///< By member: whether it may touch itself.
  /// The inner particles of crushed cells, which meet rigid bodies too, and where those of each member begin.
  Array<uint32_t> exposed_, first_exposed_;
  Array<Aabb> cones_;  ///< Around the unit normals below each node of the member at hand.
  Array<uint32_t> colliders_;
  Array<FoundPart> parts_;
  Array<const Patches::Edge*> edges_[2];
  Array<uint32_t> others_, wanted_;
  Array<SoftPair> found_;
  Array<SoftPair> pairs_[2];  ///< With facets, and of edges.
  bool has_solids_ = false;
  Array<SoftPair> behind_;  ///< Particles that lie behind a solid's facet.
  Array<float> nearest_;    ///< By row: how far the nearest facet of the solid at hand is.

  // Of the two members at hand.
  Vec shift_;  ///< From the frame of the second to that of the first.
  float reach_ = 0;
  int64_t effort_left_ = 0;
  NearTest test_{};
  uint32_t counterparts_[2] = {};  ///< As each sees the other.
  uint32_t first_member_ = 0;
};

template <int Own, int Others>
TUMBLE_INLINE void ContactSearch::offer(SoftContact& contact, float margin) {
  const ContactView<Own, Others> view(state_, contact);
  const uint32_t proxy = state_.counterparts[contact.counterpart].proxy;
  Vec other = proxy != none ? state_.proxies[proxy].pace + cross(state_.proxies[proxy].turn_pace, contact.arm) : Vec{};
  for (int i = Own; i < Own + Others; ++i) other -= state_.pace[contact.row[i]].value * contact.weight[i];
  float closing = 0;
  Vec own;
  for (int i = 0; i < Own; ++i) {
    closing = max(closing, dot(other - state_.pace[contact.row[i]].value, contact.normal));
    own += state_.pace[contact.row[i]].value * contact.weight[i];
  }
  if (!(view.template least<false>() - closing * horizon_ < margin) && !(view.template least<true>() < 0)) return;
  contact.approach_speed = dot(other - own, contact.normal);
  if (!state_.presses.empty() && contact.touching) {
    // A slow slip is too uncertain: the wrong way would throw the first step of the solve.
    const Vec sliding = own - other + contact.normal * contact.approach_speed;
    if (length(sliding) > 0.2f * state_.meter) contact.slip = sliding * state_.substep;
    for (int i = 0; i < Own + Others; ++i) contact.load += abs(contact.weight[i]) * state_.presses[contact.row[i]];
  }
  state_.contacts.push_back(contact);
}

}  // namespace tumble::core::TUMBLE_DIM
