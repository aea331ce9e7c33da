/* The C API as a careless caller meets it. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dimension.h"

static int failures = 0, errors_heard = 0;

static void check(bool holds, const char* what, int line) {
  if (holds) return;
  ++failures;
  fprintf(stderr, "%dD, line %d: %s does not hold. %s\n", DIM, line, what, tb_last_error_message());
}
#define CHECK(condition) check(condition, #condition, __LINE__)
#define FAILS(call, error, words) \
  ((void)(call), CHECK(tb_last_error() == (error) && strstr(tb_last_error_message(), words) != NULL))

static void count_error(void* context, tb_Error error, const char* message) {
  *(int*)context += error != TB_OK && message[0] != 0;
}

static T(Body) add_ball(T(World) world, double x, double y) {
  T(BodyOptions) options = T(default_body_options)();
  options.position = AT(x, y, 0);
  const T(Body) body = T(world_add_body)(world, &options);
  const T(Shape) ball = T(shape_ball)(0.5f);
  T(body_add_collider)(body, ball, NULL);
  T(shape_release)(ball);
  return body;
}

static T(World) world_with_ground(void) {
  const T(World) world = T(world_create)(NULL);
  T(BodyOptions) options = T(default_body_options)();
  options.type = TB_BODY_TYPE_STATIC;
  const T(Shape) plane = T(shape_plane)();
  T(body_add_collider)(T(world_add_body)(world, &options), plane, NULL);
  T(shape_release)(plane);
  return world;
}

static void run(T(World) world, int steps) {
  while (steps-- > 0) CHECK(T(world_step)(world) == TB_OK);
}

static void handles_are_safely_null_stale_or_made_up(void) {
  const T(World) world = world_with_ground();
  const T(Body) null = {0}, removed = add_ball(world, 0, 1), kept = add_ball(world, 2, 1);
  CHECK(!T(body_valid)(null) && tb_last_error() == TB_OK);
  FAILS(T(body_mass)(null), TB_ERROR_NULL_HANDLE, "body_mass");
  T(body_remove)(removed);
  add_ball(world, 0, 1);
  CHECK(T(body_wake)(removed) == TB_ERROR_STALE_HANDLE);
  CHECK(strcmp(T(body_name)(removed), "") == 0);
  for (uint64_t bits = 1, round = 0; round < 2000; ++round) {
    bits = bits * 6364136223846793005u + 1442695040888963407u;
    const T(Body) made_up = {round % 2 ? kept.world : bits >> round % 64, bits >> round % 61, bits % 9 + 1000};
    CHECK(T(body_wake)(made_up) != TB_OK && T(shape_release)((T(Shape)){bits | 1u << 30}) != TB_OK);
  }
  CHECK(T(world_destroy)(world) == TB_OK);
  /* The next world takes the same place in the table. */
  const T(World) next = world_with_ground();
  add_ball(next, 0, 1);
  add_ball(next, 2, 1);
  CHECK(!T(body_valid)(kept));
  FAILS(T(body_position)(kept), TB_ERROR_DESTROYED_WORLD, "destroyed");
  CHECK(T(world_step)(world) == TB_ERROR_DESTROYED_WORLD && T(world_destroy)(world) == TB_ERROR_DESTROYED_WORLD);
  T(JointOptions) joint = T(default_joint_options)();
  joint.b = kept;
  FAILS(T(world_add_joint)(next, &joint), TB_ERROR_REFUSED, "b");
  T(world_destroy)(next);
  CHECK(T(world_destroy)((T(World)){0}) == TB_OK);
}

static void bad_values_are_named_and_change_nothing(void) {
  const T(World) world = world_with_ground(), still = T(collision_world_create)(NULL);
  const T(Body) ball = add_ball(world, 0, 1);
  const uint64_t hash = T(world_hash)(world);
  T(BodyOptions) options = {0};
  T(WorldOptions) settings = T(default_world_options)();
  errors_heard = 0;
  FAILS(T(world_add_body)(world, &options), TB_ERROR_BAD_ARGUMENT, "options did not come from");
  CHECK(errors_heard == 1);
  options = T(default_body_options)();
  options.type = 3;
  FAILS(T(world_add_body)(world, &options), TB_ERROR_BAD_ARGUMENT, "type is none of");
  FAILS(T(body_set_velocity)(ball, VEC(NAN, 0, 0)), TB_ERROR_REFUSED, "velocity");
  FAILS(T(world_cast_ray)(world, NULL, NULL), TB_ERROR_BAD_ARGUMENT, "ray is null");
  FAILS(T(shape_ball)(-1), TB_ERROR_BAD_DATA, "radius");
  FAILS(T(shape_convex)(NULL, 3, NULL), TB_ERROR_BAD_ARGUMENT, "points is null");
  FAILS(T(shape_convex)(&options.velocity, (size_t)-1, NULL), TB_ERROR_BAD_ARGUMENT, "count");
  FAILS(T(from_bytes)((const uint8_t*)"junk", 4, NULL), TB_ERROR_BAD_DATA, "from_bytes");
  FAILS(T(load_world_from_path)("missing.json", NULL), TB_ERROR_BAD_DATA, "missing.json");
  FAILS(T(body_add_collider)(ball, (T(Shape)){0}, NULL), TB_ERROR_NULL_HANDLE, "shape");
  FAILS(T(world_step)(still), TB_ERROR_BAD_ARGUMENT, "another kind of world");
  settings.substeps = 0;
  CHECK(T(world_create)(&settings).key == 0 && tb_last_error() == TB_ERROR_REFUSED);
  CHECK(T(world_hash)(world) == hash && T(world_bodies)(world).count == 2 && tb_last_error_message()[0] == 0);
  T(world_destroy)(world);
  T(world_destroy)(still);
}

static void results_last_until_they_are_released(void) {
  const T(World) world = T(world_create)(NULL);
  const char* names[3000];
  const tb_Material material = tb_default_material();
  for (int i = 0; i < 3000; ++i) {
    char name[64];
    const T(Body) body = add_ball(world, 2 * i, 0);
    snprintf(name, sizeof name, "%d, and some more text to fill the room", i);
    T(body_set_name)(body, name);
    names[i] = T(body_name)(body);
  }
  const T(BodyPoseList) poses = T(world_poses)(world, false);
  for (int i = 0; i < 3000; ++i) CHECK(atoi(names[i]) == i && poses.items[i].pose.position.x == 2 * i);

  T(ShapePart) part = T(default_shape_part)();
  part.shape = T(shape_ball)(2);
  const T(Shape) compound = T(shape_compound)(&part, 1), lent = T(shape_parts)(compound).items[0].shape;
  const T(Shape) own = T(shape_copy)(lent);
  tb_release_results();
  FAILS(T(shape_radius)(lent), TB_ERROR_STALE_HANDLE, "released");
  CHECK(T(shape_radius)(own) == 2 && T(shape_identity)(own) == T(shape_identity)(part.shape));
  CHECK(T(shape_release)(own) == TB_OK && T(shape_release)(own) == TB_ERROR_STALE_HANDLE);
  CHECK(T(world_poses)(world, false).count == 3000 && strcmp(material.name, "default") == 0);
  T(shape_release)(compound);
  T(shape_release)(part.shape);
  T(world_destroy)(world);
}

typedef struct Game {
  T(World) world;
  int holds, heard;
} Game;

static void hold(void* game, int32_t change) { ((Game*)game)->holds += change; }

static void misbehave(void* context, const T(ContactEvent) * event) {
  Game* game = context;
  ++game->heard;
  tb_release_results();
  CHECK(T(world_destroy)(game->world) == TB_ERROR_BUSY);
  CHECK(T(world_step)(game->world) == TB_ERROR_REFUSED);
  CHECK(T(world_bodies)(game->world).count == 2 && T(body_remove)(event->body_a) == TB_OK);
  CHECK(T(body_remove)(event->body_a) == TB_ERROR_STALE_HANDLE);
}

static void a_listeners_errors_are_its_own(void) {
  Game game = {world_with_ground(), 0, 0};
  T(ListenOptions) only = T(default_listen_options)();
  only.body = add_ball(game.world, 0, 1);
  T(body_set_name)(only.body, "outer");
  const char* name = T(body_name)(only.body);
  T(world_on_contact_begin)(game.world, (T(ContactListener)){misbehave, &game, hold}, &only);
  CHECK(game.holds == 1);
  run(game.world, 60);
  CHECK(game.heard == 1 && !T(body_valid)(only.body) && strcmp(name, "outer") == 0);
  T(world_destroy)(game.world);
  CHECK(game.holds == 0);
}

static void lift(void* context, const T(Body) * body, T(Wrench) * answer) {
  (void)context;
  answer->force.y = 9.81f * T(body_mass)(*body);
}

static void let_through(void* context, const T(ContactEvent) * contact, T(ContactSettings) * settings) {
  settings->enabled = contact->point.x < *(double*)context;
}

static void callbacks_answer(void) {
  const T(World) world = world_with_ground();
  const T(Body) floating = add_ball(world, -5, 3), resting = add_ball(world, 0, 1), sinking = add_ball(world, 5, 1);
  double edge = 2;
  T(Hooks) hooks = T(default_hooks)();
  T(ForceOptions) force = T(default_force_options)();
  force.type = TB_FORCE_TYPE_CUSTOM;
  force.function.call = lift;
  force.bodies = (T(OptionalBodyList)){true, {&floating, 1}};
  force = T(force_options)(T(world_add_force)(world, &force));
  CHECK(force.function.call == lift && force.bodies.value.items[0].id == floating.id);
  hooks.before_solve = (T(HooksBeforeSolve)){let_through, &edge, NULL};
  T(world_set_hooks)(world, &hooks);
  T(collider_set_hooks)(T(body_colliders)(resting).items[0], true);
  T(collider_set_hooks)(T(body_colliders)(sinking).items[0], true);
  run(world, 60);
  CHECK(fabs(T(body_position)(floating).y - 3) < 1e-3 && fabs(T(body_position)(resting).y - 0.5) < 0.01);
  CHECK(T(body_position)(sinking).y < -3);
  T(world_destroy)(world);
}

static void a_saved_game_opens(void) {
  const T(World) world = world_with_ground();
  T(body_set_name)(add_ball(world, 1, 2), "b\xc3\xa4ll");
  const tb_SceneFile file = tb_scene_file_parse(T(world_write_scene)(world, NULL), "saved");
  const T(LoadedWorld) loaded = T(load_world)(file, NULL);
  tb_release_results();
  CHECK(T(body_position)(T(scene_find_body)(loaded.scene, loaded.world, "b\xc3\xa4ll")).y == 2);
  CHECK(strncmp(T(world_draw_svg)(loaded.world, NULL, NULL), "<svg", 4) == 0);
  CHECK(T(scene_release)(loaded.scene) == TB_OK && tb_scene_file_release(file) == TB_OK);
  T(world_destroy)(loaded.world);
  T(world_destroy)(world);
}

static void run_backwards(void* context, int count, void (*task)(void*, int), void* task_context) {
  ++*(int*)context;
  while (count-- > 0) task(task_context, count);
}

static void* allocate(void* context, size_t size, size_t alignment) {
  void* block = NULL;
  *(size_t*)context += size;
  return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void deallocate(void* context, void* block, size_t size, size_t alignment) {
  (void)alignment;
  *(size_t*)context -= size;
  free(block);
}

static uint64_t play(const T(WorldOptions) * options) {
  const T(World) world = world_with_ground();
  if (options != NULL) T(world_set_options)(world, options);
  for (int i = 0; i < 600; ++i) add_ball(world, i % 30 * 0.99, 0.5 + i / 30);
  for (int step = 0; step < 10; ++step) T(world_step)(world);
  const uint64_t hash = T(world_hash)(world);
  T(world_destroy)(world);
  return hash;
}

static void* play_alone(void* hash) {
  *(uint64_t*)hash = play(NULL);
  return NULL;
}

static void threads_jobs_and_allocators_change_no_bit(void) {
  static size_t bytes = 0;
  int jobs = 0;
  uint64_t hashes[4];
  pthread_t threads[4];
  const tb_Allocator allocator = {allocate, deallocate, &bytes};
  T(WorldOptions) options = T(default_world_options)();
  for (int i = 0; i < 4; ++i) pthread_create(threads + i, NULL, play_alone, hashes + i);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
  options.threads = 3;
  options.jobs = (tb_JobSystem){run_backwards, &jobs};
  tb_set_allocator(&allocator);
  const T(Shape) counted = T(shape_ball)(1);
  const uint64_t wanted = play(&options);
  tb_set_allocator(NULL);
  CHECK(jobs > 0 && bytes > 0 && T(shape_release)(counted) == TB_OK);
  for (int i = 0; i < 4; ++i) CHECK(hashes[i] == wanted);
}

int main(void) {
  tb_set_error_handler(count_error, &errors_heard);
  handles_are_safely_null_stale_or_made_up();
  bad_values_are_named_and_change_nothing();
  results_last_until_they_are_released();
  a_listeners_errors_are_its_own();
  callbacks_answer();
  a_saved_game_opens();
  threads_jobs_and_allocators_change_no_bit();
  return failures != 0;
}
