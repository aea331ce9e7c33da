"""frame.cpp in Python: frame.py tumble|pymunk DIMENSIONS COUNT"""
import sys
import time
from collections.abc import Callable
from importlib import import_module

import numpy as np

FRAMES = 600
DIMENSIONS, COUNT = int(sys.argv[2]), int(sys.argv[3])
# It gives the sum of the heights, and how many contacts have begun.
Frame = Callable[[], tuple[float, int]]


def place(i: int) -> tuple[float, ...]:
    layer, column = divmod(i, 500)
    x = (column % 25 if DIMENSIONS == 3 else column) * 1.125 + layer % 2 * 0.25
    return (x, 1 + layer * 1.25, column // 25 * 1.125 + layer % 3 * 0.125)[:DIMENSIONS]


def on_tumble() -> Frame:
    tb = import_module(f"tumble.d{DIMENSIONS}")
    world = tb.World(sleep=False)
    world.add_body(type="static").add_collider(tb.Shape.plane())
    shapes = [tb.Shape.box((1,) * DIMENSIONS), tb.Shape.ball(0.5)]
    for i in range(COUNT):
        world.add_body(position=place(i)).add_collider(shapes[i % 3 // 2], events=i % 10 == 0)

    def frame() -> tuple[float, int]:
        world.step()
        return world.poses()["position"][:, 1].sum(), int(np.count_nonzero(world.contact_events()["phase"] == "begin"))
    return frame


def on_pymunk() -> Frame:
    """With its batch calls, which are the quickest that it has."""
    pymunk, batch = import_module("pymunk"), import_module("pymunk.batch")
    space, poses, contacts = pymunk.Space(), batch.Buffer(), batch.Buffer()
    space.gravity = 0, -9.81
    space.collision_slop = 0.005
    shapes = [pymunk.Segment(space.static_body, (-1000, -1), (2000, -1), 1)]
    for i in range(COUNT):
        body = pymunk.Body()
        body.position = place(i)
        shapes.append(pymunk.Circle(body, 0.5) if i % 3 == 2 else pymunk.Poly.create_box(body, (1, 1)))
        shapes[-1].density = 1
        space.add(body)
    for shape in shapes:
        shape.friction = 0.5 ** 0.5
        space.add(shape)

    def frame() -> tuple[float, int]:
        space.step(1 / 60)
        poses.clear()
        contacts.clear()
        batch.get_space_bodies(space, batch.BodyFields.POSITION | batch.BodyFields.ANGLE, poses)
        batch.get_space_arbiters(space, batch.ArbiterFields.IS_FIRST_CONTACT, contacts)
        return np.frombuffer(poses.float_buf())[1::3].sum(), int(np.frombuffer(contacts.int_buf(), np.uintp).sum())
    return frame


one_frame = on_pymunk() if sys.argv[1] == "pymunk" else on_tumble()
start = time.perf_counter()
read = [one_frame() for _ in range(FRAMES)]
print((time.perf_counter() - start) * 1000 / FRAMES, *(round(sum(column)) for column in zip(*read)))
