// The turns of a game, and the calls on the world as a whole.
#include "player/game.hpp"

#include <utility>

namespace tumble::play::TUMBLE_PLAY {

Game::Game(Values values, Machine machine, bool collision_only) : in(values), machine_(machine) {
  start_world(collision_only);
}

void Game::start_world(bool collision_only) {
  const ErrorHandler count = [this](const Misuse& misuse) {
    require(!misuse.call.empty() && !misuse.cause.empty(), "a misuse names its call and its cause");
    digest(misuse.cause);
    ++misuses;
  };
  const float meter = in.wild() ? in.number(0.5f, 32) : 1;
  if (collision_only) {
    collision_world = CollisionWorld({meter, machine_.simd, count});
  } else {
    world = World({.units_per_meter = meter,
                   .threads = machine_.threads,
                   .jobs = machine_.jobs,
                   .simd = machine_.simd,
                   .on_error = count});
  }
  basic().set_material({.name = "ice", .friction = 0.0625f, .friction_combine = Combine::Min});
  basic().set_material({.name = "rubber", .restitution = 0.75f, .rolling_resistance = 0.125f});
  basic()
      .add_body({.name = "room", .type = BodyType::Static, .position = {0, 3}})
      .add_collider(Shape::hollow_box(Vec::all(7)));
}

void Game::act() {
  const int kind = in.below(8);
  if (kind < 5)
    edit();
  else if (kind == 5)
    read();
  else
    pass_time();
}

void Game::edit() {
  const int kind = in.below(world ? 39 : 20);
  if (kind < 5) {
    if (basic().bodies().size() < most_bodies) return add_body();
    if (const auto body = pick_body()) body->remove();
  } else if (kind < 11) {
    if (const auto body = pick_body()) attempt([&] { kind < 9 ? edit_body(*body) : push_body(*body); });
  } else if (kind < 15) {
    if (const auto collider = pick_collider()) attempt([&] { edit_collider(*collider); });
  } else if (kind == 15) {
    attempt([&] { edit_materials_or_layers(); });
  } else if (kind < 18) {
    edit_listeners();
  } else if (kind < 20) {
    use_snapshot();
  } else if (kind < 25) {
    attempt([&] { edit_joints(); });
  } else if (kind < 27) {
    attempt([&] { edit_forces(); });
  } else if (kind < 29) {
    attempt([&] { edit_characters(); });
  } else if (kind < 31) {
    edit_vehicles();
  } else if (kind == 31) {
    edit_ragdoll();
  } else if (kind < 34) {
    attempt([&] { destroy(); });
  } else if (kind < 36) {
    attempt([&] { edit_soft_bodies(); });
  } else if (kind < 38) {
    attempt([&] { edit_liquids(); });
  } else {
    edit_world();
  }
}

void Game::read() {
  switch (in.below(world ? 14 : 8)) {
    case 0:
      if (const auto body = pick_body()) read_body(*body);
      return;
    case 1:
      if (const auto collider = pick_collider()) read_collider(*collider);
      return;
    case 2:
    case 3: return query_rays();
    case 4:
    case 5: return query_shapes();
    case 6: return query_without_world();
    case 7: return in.one_in(8) ? draw() : read_world();
    case 8: return read_joints();
    case 9: return read_controllers();
    case 10: return foresee();
    case 11: return read_soft_bodies();
    case 12: return read_liquids();
    default: return read_world();
  }
}

void Game::pass_time() {
  const int kind = in.below(8);
  if (!world)
    collision_world->step();
  else if (kind == 0)
    world->step(in.number(0, 0.03125f));
  else if (kind < 5)
    digest(world->advance(in.number(0, 0.125f)));
  else
    world->step();
  digest(basic().hash(), basic().events());
  if (!world) return;
  thin_out_soft_bodies();
  thin_out_liquids();
}

std::optional<Body> Game::pick_body() {
  std::vector<Body> live = basic().bodies();
  if (!in.wild()) std::erase(live, basic().find_body("room"));
  return pick(live, bodies_);
}

std::optional<Collider> Game::pick_collider() {
  const std::optional<Body> body = pick_body();
  return pick(body && *body ? body->colliders() : std::vector<Collider>(), colliders_);
}

void Game::attempt(const std::function<void()>& call) {
  const auto state = [&] {
    const Stats stats = world ? world->stats() : Stats();
    return std::array<uint64_t, 5>{basic().hash(), stats.bodies, stats.awake_bodies, stats.colliders, stats.joints};
  };
  const auto before = state();
  const int earlier_misuses = misuses;
  call();
  require(misuses == earlier_misuses || state() == before, "a refused call changes nothing");
}

void Game::react() {
  if (depth_ > 0 || !in.one_in(4)) return;
  ++depth_;
  if (in.wildness > 0)
    act();
  else
    edit();
  --depth_;
}

void Game::trespass() {
  if (in.wildness > 0) react();
}

void Game::edit_world() {
  switch (in.below(8)) {
    case 0: return world->set_gravity(in.flag() ? Vec{0, -10} : in.vec(8));
    case 1: return world->set_time_scale(in.number(0.5f, 1.5f));
    case 2: return world->set_paused(in.one_in(8));
    case 3: return world->set_muted(in.one_in(8));
    case 4: return set_hooks();
    case 5:
      if (in.wild() && !in_query_) start_world(false);
      return;
    default: return attempt([&] { edit_options(); });
  }
}

void Game::edit_options() {
  WorldOptions options = world->options();
  if (in.one_in(8)) options.up = in.flag() ? Vec{0, 1} : in.vec(1);
  if (in.wild()) options.units_per_meter = in.number(0.5f, 32);
  options.gravity = in.maybe(in.vec(8), 8);
  options.time_step = in.number(0.0078125f, 0.03125f);
  options.substeps = in.integer(1, 6);
  options.sleep = !in.one_in(8);
  options.sleep_speed = in.maybe(in.number(0, 2), 2);
  options.sleep_time = in.number(0, 0.25f);
  options.bounce_threshold = in.maybe(in.number(0, 2));
  options.solver_tolerance = in.number(0.005f, 0.05f);
  options.solver_budget = in.number(0, 2);
  options.max_catch_up_steps = std::min(in.integer(1, 8), 8);
  options.sleep_events = in.flag();
  world->set_options(options);
}

void Game::use_snapshot() {
  Snapshot& snapshot = snapshots_[size_t(in.below(snapshots_.size()))];
  const auto use = [&](auto& any_world) {
    switch (in.below(8)) {
      case 0: return digest(any_world.restore(snapshot));
      case 1: snapshot = any_world.snapshot(); return;
      case 2: snapshot = snapshots_[0]; return;
      default: return any_world.snapshot(snapshot);
    }
  };
  world ? use(*world) : use(*collision_world);
}

void Game::read_world() {
  const BasicWorld& any = basic();
  const Id generation = Id(in.below(4)), id = generation << 32 | uint32_t(in.integer(0, 20));
  digest(any.step_count(), any.muted(), any.body(id), any.collider(id), any.layers(), any.material_pairs().size(),
         any.layers_collide(2, 4), any.materials().size(), nd::visible_bounds(any));
  if (!world) return;
  digest(world->joint(id), world->force(id), world->character(id), world->moved_bodies(), world->gravity(),
         world->interpolation_fraction(), world->time_scale(), world->paused(), world->kinetic_energy(),
         world->potential_energy(), world->momentum(), world->angular_momentum(in.position()));
}

void Game::draw() {
  struct Pen : Drawer {
    void segment(const Position& /*from*/, const Position& /*to*/, Color /*color*/) override {}
  } pen;
  DrawOptions options{.view = in.maybe(in.bounds(), 2), .mark_size = in.maybe(in.number(0.125f, 1))};
  options.joint_limits = options.bounds = options.contact_points = options.contact_normals = options.contact_impulses =
      options.centers_of_mass = options.velocities = options.islands = options.interpolated = in.flag();
  SvgDrawer picture({.view = in.bounds(), .width = in.integer(16, 200), .height = in.integer(16, 200)});
  Drawer& drawer = in.one_in(16) ? static_cast<Drawer&>(picture) : pen;
  world ? nd::debug_draw(*world, drawer, options) : nd::debug_draw(*collision_world, drawer, options);
  require(picture.text().find("<svg") != std::string::npos, "a picture is a document");
}

}  // namespace tumble::play::TUMBLE_PLAY
