// A small world that is played with through every call of the public API, as a source of choices directs. The fuzzers,
// the soak and the comparison of bits all use it.
//
// With a wildness of 0 it keeps to ordinary values and live handles, and all that it reads is the same on every
// machine.
#pragma once

#include "player/digest.hpp"
#include "player/values.hpp"

namespace tumble::play::TUMBLE_PLAY {

/// The options of a world that are no part of its state.
struct Machine {
  int threads = 1;
  JobSystem* jobs = nullptr;
  Simd simd = Simd::Best;
};

class Game {
 public:
  /// The world begins as an empty room.
  explicit Game(Values values, Machine machine = {}, bool collision_only = false);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  /// One of the three below.
  void act();
  void edit();
  void read();
  void pass_time();
  /// Aborts if the world is at odds with itself.
  void check_invariants();
  /// Aborts unless a new world and a used one go on alike from a snapshot.
  void check_rollback();

  void add_body();
  void add_joint(JointType type);
  void add_force(ForceType type);
  void add_character();
  void add_vehicle();
  void read_controllers();
  void add_soft_body();
  void read_soft_bodies();
  void add_liquid();
  void read_liquids();

  BasicWorld& basic() { return world ? static_cast<BasicWorld&>(*world) : *collision_world; }

  Values in;
  Digest digest;
  /// Exactly one of the two.
  std::optional<World> world;
  std::optional<CollisionWorld> collision_world;
  int misuses = 0;
  /// Beyond so many, an edit removes a body in place of adding one.
  size_t most_bodies = 16;

 private:
  /// A few handles of one kind, kept while their objects come and go.
  template <class Kind>
  using Kept = std::array<Kind, 4>;

  /// Mostly one of the live handles. A wild choice may be null, stale or of another world.
  template <class Kind>
  std::optional<Kind> pick(const std::vector<Kind>& live, Kept<Kind>& kept) {
    if (in.wild()) return kept[size_t(in.below(kept.size()))];
    if (live.empty()) return std::nullopt;
    const Kind& chosen = live[size_t(in.below(live.size()))];
    if (in.one_in(8)) kept[size_t(in.below(kept.size()))] = chosen;
    return chosen;
  }
  std::optional<Body> pick_body();
  std::optional<Collider> pick_collider();

  /// Makes one call, which must change nothing if it is refused.
  void attempt(const std::function<void()>& call);
  /// What a listener or a visitor does besides listening.
  void react();
  /// The same where the world must refuse every edit, which only a wild game tries.
  void trespass();

  void start_world(bool collision_only);
  void edit_world();
  void edit_options();
  void use_snapshot();
  void read_world();
  void draw();

  BodyOptions body_options();
  void edit_body(const Body& body);
  void push_body(const Body& body);
  void read_body(const Body& body);

  ColliderOptions collider_options();
  void edit_collider(const Collider& collider);
  void read_collider(const Collider& collider);
  void edit_materials_or_layers();

  void edit_joints();
  void read_joints();
  ForceOptions force_options(ForceType type);
  void edit_forces();
  void edit_characters();
  void edit_vehicles();
  void edit_ragdoll();
  void destroy();
  SoftPin soft_pin();
  void edit_soft_bodies();
  void thin_out_soft_bodies();
  std::vector<Nozzle> nozzles(float spacing);
  void edit_liquids();
  void thin_out_liquids();

  ListenOptions listen_options();
  Listener subscribe();
  void edit_listeners();
  void set_hooks();

  QueryFilter query_filter();
  void query_rays();
  void query_shapes();
  void query_without_world();
  void foresee();

  Machine machine_;
  int depth_ = 0;
  bool in_query_ = false;
  std::array<Snapshot, 2> snapshots_;
  std::optional<World> used_twin_;
  std::array<Listener, 8> listeners_;
  Kept<Body> bodies_;
  Kept<Collider> colliders_;
  Kept<Joint> joints_;
  Kept<Force> forces_;
  Kept<Character> characters_;
  Kept<Vehicle> vehicles_;
  Kept<SoftBody> soft_bodies_;
  Kept<Liquid> liquids_;
  RagdollOptions skeleton_;
  Ragdoll ragdoll_;
};

}  // namespace tumble::play::TUMBLE_PLAY
