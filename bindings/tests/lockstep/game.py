"""game.cpp in Python."""
import sys
from importlib import import_module
from pathlib import Path

dimensions, source, target, last = int(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])
tb = import_module(f"tumble.d{dimensions}")


def xyz(*coordinates):
    return coordinates[:dimensions]


def build(world):
    world.add_body(type="static").add_collider(tb.Shape.plane())
    shapes = [tb.Shape.box(xyz(1, 0.5, 0.75)), tb.Shape.ball(0.5), tb.Shape.capsule(0.25, 0.5)]
    for i in range(30):
        body = world.add_body(position=xyz(i % 5 * 1.125 - 2, 1 + i * 0.375, i % 4 * 0.125),
                              rotation=tb.rotation_between(xyz(1, 0, 0), xyz(8, i, 1)))
        body.add_collider(shapes[i % 3], restitution=0.25, events=True)
        if i == 0:
            world.add_joint(b=body, motor={"speed": 2, "max_force": 50})
    world.add_character(position=xyz(-5, 1, 0))


def play_step(world):
    step = world.step_count
    hit = world.cast_ray((xyz(step % 8 - 4, 20, 0), xyz(0, -1, 0)))
    if hit and hit.body.type == "dynamic":
        hit.body.apply_impulse(xyz(0.25, 0.5, 0), hit.point)
    world.characters[0].wanted_velocity = xyz(3 if step % 120 < 80 else -3, 0, 0)
    world.step()
    for event in world.events().contacts:
        if event.phase == "begin" and event.body_b.type == "dynamic":
            event.body_b.apply_impulse(event.normal)


with tb.World() as world:
    if source == "-":
        build(world)
    else:
        world.restore(tb.from_bytes(Path(source).read_bytes()))
    while world.step_count < last:
        play_step(world)
    Path(target).write_bytes(world.snapshot().to_bytes())
    print(world.hash())
