// The working memory of a cluster: soft bodies that may touch each other or the same dynamic body, and so take the same
// substeps. Each has its own frame, with the world's axes and its origin where its body began the step.
#pragma once

#include "dynamics/graph/dynamics.hpp"
#include "geometry/distance/support.hpp"
#include "soft/model/tuning.hpp"
#include "soft/shape/soft_shape.hpp"
#include "soft/solver/kernels.hpp"

namespace tumble::core::TUMBLE_DIM {

/// A collider that is not static, and that a soft body may touch in this step.
struct SoftLink {
  uint32_t collider;
  /// Of a character, which the rigid solver takes for kinematic: how it gives way, and whether it has no grip.
  Vec inverse_mass{};
  bool slick = false;
  Vec falling{};  ///< Its acceleration. Its body has the mean velocity of the step.
  /// What the step has added to its place and its velocity.
  Vec shift{};
  Vec gain{};
};

/// All that a soft body met of one collider in a step. Directions are those on the soft body.
struct SoftTouch {
  uint32_t collider = none;
  bool touching = false;  ///< As the step ended.
  float impulse = 0;
  Vec friction{};
  float approach_speed = 0;
  /// Sums, by the weights of its contacts.
  float weight = 0;
  Vec point{};
  Vec normal{};
};

/// Where a load passed the strength: across `direction` at a particle.
struct Tear {
  float excess;
  uint32_t particle;
  uint32_t other;
};

/// What liquids do to a part of a soft body in a step.
struct LiquidLoad {
  Vec impulse;  ///< As the step begins.
  Vec force;
  float mass = 0;    ///< That it takes on, with no weight.
  float joined = 0;  ///< The part of that which is new, and comes at the velocity of the whole body.
};

/// An awake soft body in a step. It is solved from `shape` into `next`, so it can be solved again.
struct SoftEntry {
  Id id = 0;
  uint32_t body = none;
  uint32_t collider = none;
  uint32_t cluster = 0;
  const SoftShape* shape = nullptr;
  std::shared_ptr<SoftData> next;  ///< It has its setup.
  Motion start;
  Position origin;
  float mass = 0;
  float idle_time = 0;
  float reel_lag = 0;       ///< How much longer its first segment is as the step begins.
  Array<LiquidLoad> loads;  ///< Empty, or one for each particle.
  Array<SoftLink> links;
  Array<uint32_t> apart;  ///< The static colliders that it ignores, in rising order.

  Vec shift;
  Vec velocity;
  float travel = 0;  ///< Of its particles, as sleep sees it. Not finite after an overflow.
  int substeps = 0;
  Array<SoftTouch> touches;  ///< By rising collider.
  Array<Tear> tears;
};

/// A rigid body within the substeps of a cluster.
struct Proxy {
  uint32_t body = none;
  uint32_t slot = none;  ///< In the rigid solver, if it is dynamic.
  SoftLink* walker = nullptr;
  bool yields = false;
  Position center;
  Rotation rotation;
  float extent = 0;  ///< How far a turn of a radian moves its surface.
  Vec inverse_mass;
  InertiaRootOf<float> root;

  /// Since the step began: at the end of this substep, and at its start.
  Vec travel, last_travel;
  Angular turn{}, last_turn{};
  Rotation turned;  ///< At its start.
  /// At the last search.
  Vec seen_travel, pace;
  Angular seen_turn{}, turn_pace{};

  /// Its velocity is the sum of `steady_spin`, `base` and `gain`, less a growing share of `kept`.
  Angular steady_spin{};
  VelocityOf<float> base, gain, kept;
  /// The part of the last gain that its joints and contacts bore, times the rigid substep. They answer a substep late,
  /// so under a steady load it gives by this much.
  VelocityOf<float> give;
  /// What ropes have added beyond `gain`, which its mount takes away: in this rigid substep, and in the last.
  VelocityOf<float> held, last_held;
  VelocityOf<float> sum;    ///< Of those velocities.
  VelocityOf<float> owed;   ///< To the rigid solver, once the body has moved.
  VelocityOf<float> ended;  ///< The velocity that it then had, before the rigid solver relaxed it.

  [[nodiscard]] float response(const Vec& arm, const Vec& direction) const {
    return dot(direction, inverse_mass * direction) + length_squared(root.scaled_axis(cross(arm, direction)));
  }
  [[nodiscard]] Vec give_at(const Vec& arm) const { return give.linear + cross(root.spin(give.spin), arm); }
  /// By a mass times a length, and a like torque that is scaled by its root.
  void move(const Vec& shift, const Angular& scaled_turn, float rate) {
    travel += shift;
    turn += root.spin(scaled_turn);
    gain.linear += shift * rate;
    gain.spin += scaled_turn * rate;
  }
  void push(const Vec& arm, const Vec& impulse, float rate) {
    move(inverse_mass * impulse, root.scaled_axis(cross(arm, impulse)), rate);
  }
};

/// The inertia that joints add to a proxy, over freedoms that are scaled to make its own the identity.
struct Mount {
  uint32_t proxy;
  double inertia[freedoms][freedoms];
};

/// Likewise, a motor of limited strength on one of its joints.
struct Brake {
  uint32_t proxy;
  double axis[freedoms];
  double inertia;
  double strength;
  int slips = 0;  ///< Which way.
};

/// A pin, or a vertex of a skin.
struct Hold {
  uint32_t row;
  uint32_t proxy;
  Vec center;  ///< Of the proxy as the step began, or else the anchor.
  Vec arm;
  Vec lag;  ///< How far the particle began from where it is held. That is made up over the step.
  float reach;
  uint32_t pin;
  bool eased = false;  ///< Its lag is set anew for each substep.
  Vec impulse{};

  /// What lies beyond its reach, of the way from its anchor to its particle.
  [[nodiscard]] Vec excess(const Vec& offset) const {
    return reach == 0 ? offset : offset * max(1 - reach * reciprocal_or_zero(length(offset)), 0.0f);
  }
};

/// A convex part of a rigid collider, or another soft body.
struct Counterpart {
  Part part;
  Vec center;  ///< Of the proxy as the step began, or the other's origin.
  uint32_t proxy = none;
  uint32_t member = none;
  uint32_t other = none;  ///< The other member.
  uint32_t collider = none;
  float friction = 0;
  Vec belt{};
  Vec one_way{};
  bool layered = false;  ///< Its particles may have supports.
};

/// A plane between up to three particles and a counterpart. It is measured anew only when that could matter.
struct SoftContact {
  /// Its own come first. The other's have negative weights.
  uint32_t row[4];
  float weight[4];
  float level[4];  ///< A particle's height over the plane is this plus its place along the normal.
  Vec normal;      ///< Toward its own.
  Vec arm;         ///< From a proxy's centre.
  Vec base;        ///< The weighted sum of the places when it was measured.
  Angular turn;    ///< Of the proxy then.
  float radius;
  float allowance;  ///< How far it may slide from there.
  uint32_t counterpart;
  uint8_t own;
  uint8_t others;
  bool touching;  ///< It did when it was measured.
  bool direct;    ///< The ropes' system has it.
  float load;     ///< Of a direct one: its force, and how far it slid, in the last substep.
  Vec slip;
  float approach_speed;
  float impulse;
  Vec friction;
  /// The impulse, times the substep, that it has given in the substep around this time. A later pass may take that
  /// back.
  float pushed;
  float pushed_until;
};

/// The particles of a member that are near an obstacle. They need no contacts, since each substep measures them anew.
struct ObstacleRun {
  uint32_t counterpart;
  uint32_t after;  ///< So many contacts are solved before it.
  Range rows;      ///< Among `obstructed`, where the last is repeated to fill a block.
  ObstacleSums sums;
};

struct Member {
  SoftEntry* entry;
  const SoftModel* model;
  const SoftMaterial* material;
  Range rows;  ///< Without their padding.
  Range holds;
  uint32_t first_note;
  uint32_t first_slack;
  uint32_t first_pull;
  uint32_t first_cell;  ///< Among the dented ones, or none.
  float mass;           ///< With its heft.
  float margin;
  SoftEffort effort;
  float least_rate = 0;  ///< In this step.
  /// Sums over its contacts with what yields: of their impulses, and of those times their overlap over what is allowed.
  float pressed = 0;
  float overlap = 0;
  float pressure;
  Angular twist{};  ///< The angular momentum, over its mass, that a balloon's own springs have given it in this step.
  bool wound = false;  ///< Of a solid, at the last search.
  bool forced;
  bool large;  ///< All workers share each of its passes.

  [[nodiscard]] uint32_t items() const { return (rows.size() + rows_in_item - 1) / rows_in_item; }
  [[nodiscard]] float mass_of(uint32_t particle) const {
    return mass * model->shares[particle] + (entry->loads.empty() ? 0 : entry->loads[particle].mass);
  }
  [[nodiscard]] float own_mass() const { return entry->mass; }
  [[nodiscard]] std::span<const TetherBlock> tethers() const {
    const Tethers* own = entry->next->soft.tethers.get();
    return own != nullptr ? std::span<const TetherBlock>(own->blocks) : std::span<const TetherBlock>();
  }
  /// Those of its springs come first.
  [[nodiscard]] size_t slack_count() const { return (model->springs.blocks.size() + tethers().size()) * block_lanes; }
  [[nodiscard]] bool is_rope() const { return model->type() == SoftType::Rope; }
};

struct ClusterState {
  const Dynamics* dynamics = nullptr;
  const SoftKernels* kernels = nullptr;
  Vec up;
  float meter = 1;
  float time_step = 0;
  float substep = 0;
  float top_rate = 0;  ///< The most substeps in a second that it can afford.
  float time = 0;      ///< From the start of the step to that of this substep.

  Array<Member> members;  ///< By rising body.
  Array<Proxy> proxies;   ///< Likewise.
  Array<Mount> mounts;    ///< Only ropes heed them.
  Array<Brake> brakes;
  Array<Hold> holds;
  Array<Counterpart> counterparts;
  Array<SoftContact> contacts;
  Range firm;  ///< Those with what does not yield.
  Array<ObstacleRun> runs;
  Array<uint32_t> obstructed;

  // By row.
  Array<SoftRow> at, last, velocity, accelerations;
  Array<SoftRow> seen, pace;  ///< At the last search.
  Array<Support> supports;    ///< Empty until a cloth meets something that yields.
  Array<Vec> insets;
  Array<float> tensions, presses;

  Array<float> notes;
  Array<float> slack;
  Array<TetherPulls> pulls;
  Array<CellBlock> dented_cells;

  [[nodiscard]] float skin_of(const SoftModel& solid) const {
    return clamp(tuning::solid_skin * meter, tuning::least_skin * solid.radius, tuning::most_skin * solid.radius);
  }
  [[nodiscard]] const Space& space() const { return dynamics->space; }
  [[nodiscard]] uint32_t proxy_of(uint32_t body) const {
    const Proxy* found = std::ranges::lower_bound(proxies, body, {}, &Proxy::body);
    return found != proxies.end() && found->body == body ? uint32_t(found - proxies.begin()) : none;
  }
  /// For a support that is found now. It lasts through the next substep.
  [[nodiscard]] float lapse() const { return time + 1.5f * substep; }
  /// The share of an error that a rope mends in a substep. It hands on the whole mass of its load, and would overshoot
  /// by more each time if a light body on a joint had to make up for it at once.
  [[nodiscard]] float easing() const { return substep / (substep + tuning::slack_time); }
  /// The share of the step that is left after this substep.
  [[nodiscard]] float share_left() const { return max(1 - (time + substep) / time_step, 0.0f); }
  /// Where a hold is at the end of the substep, and its arm then.
  [[nodiscard]] std::pair<Vec, Vec> target_of(const Hold& hold) const {
    const Vec place = hold.center + hold.lag * (hold.eased ? 1 : share_left());
    if (hold.proxy == none) return {place, {}};
    const Proxy& proxy = proxies[hold.proxy];
    const Vec arm = proxy.turned * hold.arm;
    return {place + (proxy.travel + arm + cross(proxy.turn - proxy.last_turn, arm)), arm};
  }
};

}  // namespace tumble::core::TUMBLE_DIM
