/* game.cpp in C, for the dimension that it is compiled for. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../c/dimension.h"

static void build(T(World) world) {
  T(Shape) shapes[4];
  T(BodyOptions) body = T(default_body_options)();
  T(ColliderOptions) collider = T(default_collider_options)();
  T(JointOptions) joint = T(default_joint_options)();
  T(CharacterOptions) character = T(default_character_options)();
  shapes[0] = T(shape_box)(VEC(1, 0.5f, 0.75f), 0);
  shapes[1] = T(shape_ball)(0.5f);
  shapes[2] = T(shape_capsule)(0.25f, 0.5f);
  shapes[3] = T(shape_plane)();

  body.type = TB_BODY_TYPE_STATIC;
  T(body_add_collider)(T(world_add_body)(world, &body), shapes[3], NULL);
  body.type = TB_BODY_TYPE_DYNAMIC;
  collider.restitution = (tb_OptionalFloat){true, 0.25f};
  collider.events = true;
  joint.motor = (tb_OptionalJointMotor){true, tb_default_joint_motor()};
  joint.motor.value.speed = 2;
  joint.motor.value.max_force = 50;
  for (int i = 0; i < 30; ++i) {
    body.position = AT(i % 5 * 1.125 - 2, 1 + i * 0.375, i % 4 * 0.125);
    body.rotation = T(rotation_between)(VEC(1, 0, 0), VEC(8, (float)i, 1));
    joint.b = T(world_add_body)(world, &body);
    T(body_add_collider)(joint.b, shapes[i % 3], &collider);
    if (i == 0) T(world_add_joint)(world, &joint);
  }
  character.position = AT(-5, 1, 0);
  T(world_add_character)(world, &character);
  for (int i = 0; i < 4; ++i) T(shape_release)(shapes[i]);
}

static void play_step(T(World) world) {
  const int step = (int)T(world_step_count)(world);
  T(Ray) ray = T(default_ray)();
  ray.origin = AT(step % 8 - 4, 20, 0);
  ray.direction = VEC(0, -1, 0);
  const T(OptionalHit) hit = T(world_cast_ray)(world, &ray, NULL);
  if (hit.present && T(body_type)(hit.value.body) == TB_BODY_TYPE_DYNAMIC)
    T(body_apply_impulse_at)(hit.value.body, VEC(0.25f, 0.5f, 0), hit.value.point);
  T(character_set_wanted_velocity)(T(world_characters)(world).items[0], VEC(step % 120 < 80 ? 3 : -3, 0, 0));
  T(world_step)(world);
  const T(ContactEventList) events = T(world_contact_events)(world);
  for (const T(ContactEvent)* event = events.items; event != events.items + events.count; ++event) {
    if (event->phase == TB_PHASE_BEGIN && T(body_type)(event->body_b) == TB_BODY_TYPE_DYNAMIC)
      T(body_apply_impulse)(event->body_b, event->normal);
  }
  tb_release_results();
}

int main(int count, char** words) {
  static uint8_t bytes[1 << 20];
  if (count != 5) return 2;
  const T(World) world = T(world_create)(NULL);
  FILE* file = fopen(words[2], "rb");
  if (file == NULL) {
    build(world);
  } else {
    const T(Snapshot) start = T(from_bytes)(bytes, fread(bytes, 1, sizeof bytes, file), NULL);
    fclose(file);
    if (T(world_restore)(world, start) != TB_OK) return 1;
    T(snapshot_release)(start);
  }
  while (T(world_step_count)(world) < strtoull(words[4], NULL, 10)) play_step(world);
  const T(Snapshot) end = T(world_snapshot)(world);
  const tb_Uint8List saved = T(snapshot_to_bytes)(end, NULL);
  file = fopen(words[3], "wb");
  fwrite(saved.items, 1, saved.count, file);
  fclose(file);
  printf("%" PRIu64 "\n", T(world_hash)(world));
  T(snapshot_release)(end);
  return T(world_destroy)(world);
}
