// Scenes that cover every feature between them. Their own arithmetic never rounds, so only the engine's is compared.
#include "bits/scenes.hpp"

#include "player/game.hpp"

namespace tumble::bits {
namespace {

using namespace play::TUMBLE_PLAY;

Position at(float x, float y, float z = 0) { return Position{} + make_vec(x, y, z); }

Body add(Game& game, const Shape& shape, const BodyOptions& body, const ColliderOptions& collider = {}) {
  const Body added = game.world->add_body(body);
  if (shape) added.add_collider(shape, collider);
  return added;
}

void run(Game& game, int steps) {
  for (int step = 0; step < steps; ++step) {
    game.world->step();
    game.digest(game.world->hash(), game.world->events());
  }
}

void leave_the_room(Game& game) { game.world->find_body("room").remove(); }

void functions(Game& game) {
  for (int i = -300; i <= 300; ++i) {
    const double x = i * 0.078125, far = i * 123456789.0;
    game.digest(exact::sin(x), exact::cos(x), exact::sin(far), exact::exp(x * 16), exact::atan2(x, 3 - i % 7));
    const Rotation turn = Rotation::from_angle(game.in.angular(4));
    game.digest(turn, turn.angle());
  }
}

template <int D>
Result<nd::Shape<D>> concave_shape(Values& in) {
  if constexpr (D == 2) {
    std::vector<nd::Vec<D>> outline(24);
    for (nd::Vec<D>& point : outline) point = in.vec(1);
    return nd::Shape<D>::polygon(outline, {{{0, 0}, {0.25f, 0}, {0, 0.25f}}}, {.simplify = 0.0625f, .repair = true});
  } else {
    // A ring of uneven triangular section.
    constexpr float corners[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    std::vector<nd::Vec<D>> vertices;
    std::vector<Triangle> triangles;
    for (uint32_t i = 0; i < 12; ++i) {
      const float radius = i % 3 == 0 ? in.number(0.25f, 0.5f) : in.number(0.75f, 1);
      const float height = i % 3 == 0 ? 0 : i % 3 == 1 ? 0.25f : -0.25f;
      vertices.push_back(nd::Vec<D>{0.125f + corners[i / 3][0] * radius, height, 0.125f + corners[i / 3][1] * radius});
      const uint32_t next = i - i % 3 + (i + 1) % 3;
      triangles.insert(triangles.end(), {{i, (i + 3) % 12, next}, {next, (i + 3) % 12, (next + 3) % 12}});
    }
    return nd::Shape<D>::decomposed(*nd::Shape<D>::mesh(vertices, triangles), {.max_parts = 8});
  }
}

void shapes(Game& game) {
  std::vector<Vec> cloud(200);
  for (Vec& point : cloud) point = game.in.vec(1);
  const Shape hull = *Shape::convex(cloud, {.max_vertices = 12}), concave = *concave_shape<dimensions>(game.in);
  game.digest(hull, hull.points(), concave, concave.parts());
  for (int i = 0; i < 40; ++i) {
    const Shape shape = changed_shape(game.in, any_shape(game.in));
    // Products of so small a shape's lengths are denormal.
    const Shape tiny = shape.scaled(Vec::all(0x1p-16f));
    game.digest(shape, shape.points(), shape.parts(), tiny, tiny.mass_properties(0x1p-50f));
  }
  for (int i = 0; i < 4; ++i) add(game, i % 2 == 0 ? concave : hull, {.position = game.in.position()});
  run(game, 60);
}

/// An island that threads share, colour by colour.
void pyramid(Game& game) {
  leave_the_room(game);
  add(game, Shape::plane(), {.type = BodyType::Static});
  const int base = dimensions == 2 ? 48 : 30;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i)
      add(game, Shape::box(Vec::all(1)), {.position = at(float(i) + float(row) / 2, float(row) + 0.5f)});
  }
  add(game, Shape::ball(1.5f), {.position = at(-3, 3), .velocity = {25, 0}, .mass = 200}, {.events = true});
  run(game, 20);
}

Shape hills(Game& game) {
  std::vector<float> heights(dimensions == 2 ? 32 : 32 * 32);
  for (float& height : heights) height = game.in.number(0, 0.5f);
  return *Shape::heightfield(heights, {.columns = 32});
}

/// Every solid shape rolls to rest and sleeps, a thousand kilometres from the origin.
void terrain(Game& game) {
  const Position corner = at(1 << 20, 0);
  add(game, hills(game), {.type = BodyType::Static, .position = corner});
  for (int i = 0; i < 32; ++i) {
    const Position place = corner + make_vec(float(8 + i % 16), float(2 + i / 16 * 2), 16);
    const Shape shape = solid_shape(game.in);
    add(game, shape, {.position = place, .rotation = game.in.rotation(), .angular_damping = 1},
        {.material = i % 3 == 0 ? "rubber" : "default", .events = true});
  }
  run(game, 200);
}

/// What the direct solver, the bounce pass and the sweep are for.
void hard_cases(Game& game) {
  for (int i = 0; i < 3; ++i)
    add(game, Shape::box(Vec::all(1)), {.position = at(-2.5f, float(i)), .mass = float(1 << 5 * i)});
  Body last;
  for (int i = 0; i < 10; ++i) {
    const Position place = at(float(i) / 4, 5);
    const Body link = add(game, Shape::ball(0.125f), {.position = place, .mass = i == 9 ? 500.0f : 1.0f});
    game.world->add_joint({.type = dimensions == 2 ? JointType::Hinge : JointType::Ball,
                           .a = last,
                           .b = link,
                           .anchor = place + Vec{-0.125f, 0}});
    last = link;
  }
  for (int i = 0; i < 8; ++i) {
    add(game, i % 2 == 0 ? Shape::ball(0.0625f) : Shape::capsule(0.0625f, 0.5f),
        {.position = game.in.position(),
         .velocity = game.in.vec(256),
         .angular_velocity = game.in.angular(64),
         .bullet = i < 4},
        {.restitution = 1});
  }
  run(game, 90);
}

/// Bodies in the room, with what `equip` adds to them.
template <class Equip>
void try_out(Game& game, const Equip& equip) {
  for (const Body& body : game.world->bodies()) {
    if (body.name() != "room") body.remove();
  }
  for (int i = 0; i < 6; ++i) game.add_body();
  for (int i = 0; i < 5; ++i) equip();
  run(game, 25);
  for (int i = 0; i < 12; ++i) game.read();
}

void joints(Game& game) {
  for (int type = 0; type <= int(JointType::SixAxis); ++type) try_out(game, [&] { game.add_joint(JointType(type)); });
}

void forces(Game& game) {
  for (int type = 0; type <= int(ForceType::Custom); ++type) {
    try_out(game, [&] { game.add_force(ForceType(type)); });
    for (const Force& force : game.world->forces()) force.remove();
  }
}

template <int D>
void add_car(nd::World<D>& world) {
  if constexpr (D == 3) {
    const nd::Body<D> chassis = world.add_body({.position = {16, 1.5, 6}, .mass = 1000});
    chassis.add_collider(nd::Shape<D>::box({2, 0.5f, 4}));
    world.add_vehicle({.chassis = chassis, .controls = {.throttle = 1, .steering = 0.25f}});
  }
}

void controllers(Game& game) {
  leave_the_room(game);
  add(game, hills(game), {.type = BodyType::Static});
  add(game, Shape::box(Vec::all(0.5f)), {.position = at(5, 1, 4)});
  add(game, Shape::box(make_vec(2, 0.5f, 2)),
      {.type = BodyType::Kinematic, .position = at(9, 0.25f, 4), .velocity = {0, 0.125f}});
  const Character walker = game.world->add_character({.position = at(3, 2, 4), .wanted_velocity = {3, 0}});
  add_car(*game.world);
  for (int round = 0; round < 30; ++round) {
    run(game, 5);
    game.read_controllers();
    if (round % 12 == 11) game.digest(walker.jump(4));
  }
}

void soft(Game& game) {
  for (int round = 0; round < 4; ++round) {
    try_out(game, [&] { game.add_soft_body(); });
    for (int i = 0; i < 4; ++i) game.read_soft_bodies();
  }
}

void liquid(Game& game) {
  for (int round = 0; round < 4; ++round) {
    try_out(game, [&] { game.add_liquid(); });
    for (int i = 0; i < 4; ++i) game.read_liquids();
  }
}

/// Every call of the API: edits, queries, listeners, hooks, frames and rollbacks.
void calls(Game& game) {
  for (int turn = 0; turn < 4000; ++turn) game.act();
}

struct Scene {
  const char* name;
  void (*play)(Game&);
  bool collision_only = false;
};

constexpr Scene scenes[] = {{"functions", functions},
                            {"shapes", shapes},
                            {"pyramid", pyramid},
                            {"terrain", terrain},
                            {"hard_cases", hard_cases},
                            {"joints", joints},
                            {"forces", forces},
                            {"controllers", controllers},
                            {"soft", soft},
                            {"liquid", liquid},
                            {"calls", calls},
                            {"collision_world", calls, true}};

std::string line_for(const Scene& scene, const char* suffix, const play::Digest& digest) {
  char line[80];
  std::snprintf(line, sizeof line, "%016llx %s_%dd%s\n", static_cast<unsigned long long>(digest.value()), scene.name,
                dimensions, suffix);
  return line;
}

}  // namespace

template <>
std::string run_scenes<TUMBLE_DIMENSIONS>(Simd simd, int threads) {
  std::string lines;
  for (const Scene& scene : scenes) {
    Game game(Values(uint64_t{1}), {.threads = threads, .simd = simd}, scene.collision_only);
    scene.play(game);
    const Snapshot last = game.world ? game.world->snapshot() : game.collision_world->snapshot();
    play::Digest portable;
    portable(nd::to_bytes(last));
    lines += line_for(scene, "", game.digest) + line_for(scene, "_bytes", portable);
  }
  return lines;
}

}  // namespace tumble::bits
