"""The calls as Python has them, and their errors."""
import inspect
import math
import pickle

import numpy as np
import pytest


def run(world, steps):
    for _ in range(steps):
        world.step()


def test_options_are_keywords_records_dicts_or_tuples(tb, v):
    world = tb.World(gravity=np.array(v(0, -2)))
    base = tb.BodyOptions(name="ä", mass=3)
    body = world.add_body(base, velocity=tb.Vec(*v(1)), type=tb.BodyType.DYNAMIC)
    assert (body.name, body.mass, body.velocity, base.velocity) == ("ä", 3, v(1), v())
    joint = world.add_joint(type="slider", b=body, axis=v(0, 1), limits=(-1, 0), motor={"max_force": 1})
    assert joint.limits == tb.JointLimits(lower=-1, upper=0) and joint.a is None
    run(world, 120)
    assert body.position.y == pytest.approx(-1, abs=1e-3)
    joint.set_options(max_force=9)
    assert (joint.options().max_force, joint.options().motor.max_force) == (9, 1)
    with pytest.raises(AttributeError):
        joint.motor.speed = 1
    joint.motor = joint.motor.replace(speed=1)
    assert joint.motor == tb.JointMotor(speed=1, max_force=1)


@pytest.mark.parametrize("options, error, words", [
    ({"positon": 1}, TypeError, "positon is no field of BodyOptions"),
    ({"position": (1,)}, TypeError, "position must have"),
    ({"mass": "3"}, TypeError, "mass must be a number, not str"),
    ({"bullet": "no"}, TypeError, "bullet must be True or False"),
    ({"rotation": (0, 0, 1)}, TypeError, "rotation must be"),
    ({"type": "Static"}, ValueError, "one of static, kinematic, dynamic"),
    ({"dominance": 1 << 40}, ValueError, "dominance is out of range"),
    ({"user_data": 1 << 64}, ValueError, "user_data is out of range"),
    ({"mass": math.nan}, ValueError, "mass"),
])
def test_a_bad_option_is_named_and_adds_nothing(tb, options, error, words):
    world = tb.World()
    with pytest.raises(error, match=words):
        world.add_body(**options)
    assert world.bodies == []


def test_other_failures_name_their_cause(tb, v, tmp_path, capfd):
    for call, words in [(lambda: tb.World(substeps=0), "substeps"), (lambda: tb.Shape.ball(-1), "radius"),
                        (lambda: tb.from_bytes(b"junk"), "."), (lambda: tb.load_world(tmp_path / "no.json"), "no.json"),
                        (lambda: tb.Shape.ball(1).cast_ray((), (v(math.nan), v(1))), "origin")]:
        with pytest.raises(tb.BadValueError, match=words):
            call()
    with pytest.raises(TypeError, match=r"parts\[1\].shape must be .*Shape"):
        tb.Shape.compound([(tb.Shape.ball(1),), (3,)])
    assert capfd.readouterr().err == ""


def test_stale_handles_and_closed_worlds_raise(tb, pile):
    world = pile(2)
    _, removed, kept = world.bodies
    removed.remove()
    assert not removed and kept and removed.id and {kept: 1}[world.body(kept.id)] and world.body(removed.id) is None
    with pytest.raises(tb.StaleError, match="removed"):
        removed.position
    world.close()
    world.close()
    for call in (world.step, kept.wake, pile().bodies[1].wake):
        with pytest.raises(tb.StaleError):
            call()


def test_no_call_crashes_on_wrong_arguments(tb, v, pile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random, called = np.random.default_rng(1), set()
    for _ in range(12):
        world = pile(3)
        body = world.bodies[1]
        things = [body.colliders[0], world.add_joint(b=body), world.add_character(), world.add_force(),
                  world.add_vehicle(chassis=world.bodies[2]), body, world, tb.CollisionWorld(), tb.Shape.ball(1),
                  world.snapshot(), tb.Pose(), tb.Terrain, tb.World.__new__(tb.World)]
        values = [None, 0, -1, 2.5, math.inf, "x", v(1, 2, 3), (), {}, [v(), v(1)], print, *things]
        for thing in things:
            for name in (name for name in dir(thing) if name[0] != "_" and name not in ("remove", "close")):
                arguments = [values[i] for i in random.integers(len(values), size=random.integers(4))]
                try:
                    if inspect.isdatadescriptor(getattr(type(thing), name, None)):
                        setattr(thing, name, *arguments) if arguments else getattr(thing, name)
                    else:
                        getattr(thing, name)(*arguments)
                    called.add(name)
                except (TypeError, ValueError, AttributeError, tb.TumbleError):
                    pass
    assert len(called) > 120


def test_overloads_go_by_their_arguments(tb, v, pile):
    ball, world = tb.Shape.ball(1), pile()
    assert ball.overlaps((), v(0.5)) and not ball.overlaps((), ball, (v(3),)) and ball.overlaps((), v(3), 2.5)
    assert ball.separation((), ball, (v(3),)).distance == pytest.approx(1)
    shot = world.predict_trajectory(world.bodies[1])
    assert shot.time == pytest.approx(world.predict_trajectory(({"position": v(5, 1)}, tb.Shape.ball(0.5))).time)
    turn = tb.rotation_between(v(1), v(0, 1))
    assert turn * turn * v(1) == pytest.approx(v(-1), abs=1e-6)
    assert tb.Pose(v(1), turn).world_point(v(1)) == pytest.approx(v(1, 1), abs=1e-6)
    assert tb.Exact.sin(1) == pytest.approx(math.sin(1)) and tb.all_categories == 2 ** 64 - 1


def test_callbacks_answer(tb, v, pile):
    world = pile(3)
    _, floating, resting, sinking = world.bodies
    force = world.add_force(type="custom", bodies=[floating], function=lambda body: (v(0, 9.81 * body.mass),))
    force.set_options(name="lift")
    sinking.colliders[0].hooks = True
    world.set_hooks(before_solve=lambda contact, settings: setattr(settings, "enabled", False))
    run(world, 60)
    assert [floating.position.y, resting.position.y] == pytest.approx([1, 0.5], abs=0.01) and sinking.position.y < -3
    assert world.cast_ray((v(0, 9), v(0, -1)), predicate=lambda one: one.body != floating).body.name == "ground"
    lines = []
    world.draw({"segment": lambda *line: lines.append(line)})
    assert len(lines) > 10


def test_arrays_agree_with_single_calls(tb, v, pile):
    world = pile(50)
    run(world, 21)
    poses, speeds = world.poses(), world.velocities(world.bodies[::-1])[::-1]
    for body, pose, speed in zip(world.bodies, poses, speeds, strict=True):
        assert (pose["body"], pose["user_data"], speed["body"]) == (body.id, body.user_data, body.id)
        assert (*pose["position"], *pose["rotation"]) == (*body.position, *body.rotation)
        assert tuple(speed["velocity"]) == body.velocity
    assert len(world.moved_poses()) == 50 and len(world.poses([])) == len(world.sensor_events()) == 0
    events = world.events().contacts
    assert len(events) >= 20 and sum(world.contact_events()["phase"] == tb.Phase.BEGIN) == 20
    for row, event in zip(world.contact_events(), events, strict=True):
        assert (row["body_b"], row["impulse"], *row["normal"]) == (event.body_b.id, event.impulse, *event.normal)

    directions = np.random.default_rng(2).normal(size=(8, 25, len(v())))
    hits = world.cast_rays(v(3, 6), directions, 7, ignore=world.bodies[0])
    assert hits.shape == (8, 25) and 0 < hits["hit"].sum() < 200
    for row, direction in zip(hits.flat, directions.reshape(200, -1), strict=True):
        hit = world.cast_ray((v(3, 6), direction, 7), ignore=world.bodies[0])
        assert (row["distance"], row["body"]) == ((hit.distance, hit.body.id) if hit else (7, 0))

    with pytest.raises(tb.BadValueError, match=r"forces\[1\]"):
        world.apply_forces(world.bodies[1:3], [v(1), v(math.nan)])
    world.apply_forces(world.bodies[1:3], [v(1), v(2)])
    assert [body.force for body in world.bodies[1:4]] == [v(1), v(2), v()]
    with pytest.raises(tb.StaleError):
        pile().poses(world.bodies)


def test_a_saved_game_opens(tb, pile, tmp_path):
    world = pile(3)
    world.save_scene(tmp_path / "game.json")
    loaded, scene = tb.load_world(tmp_path / "game.json")
    assert loaded.hash() == world.hash() and scene.find_body(loaded, "ground") == loaded.bodies[0]


@pytest.mark.parametrize("options", [{}, {"pixels_per_meter": 30, "time_step": 0.01, "threads": 2, "paused": True}])
def test_a_pickle_plays_on_with_the_same_bits(tb, v, pile, options):
    world = pile(40, **options)
    run(world, 30)
    shapes = [tb.Shape.plane(), tb.Shape.convex([v(), v(1), v(0, 1), v(1, 1, 1)])]
    game = {"world": world, "hero": world.bodies[5], "start": world.snapshot(), "shapes": shapes, "pose": tb.Pose(v(1))}
    other = pickle.loads(pickle.dumps(game))
    for one in (game, other):
        one["hero"].apply_impulse(v(3, 1))
        run(one["world"], 30)
    assert other["world"].hash() == world.hash() and other["world"].options() == world.options()
    assert other["pose"] == game["pose"] and other["start"].first_difference(game["start"]) is None
    assert [shape.content_hash() for shape in other["shapes"]] == [shape.content_hash() for shape in shapes]
    assert len(pickle.loads(pickle.dumps(pile(2, tb.CollisionWorld))).bodies) == 3


def test_a_pickle_keeps_ragdolls_and_the_solid_side_of_the_ground(tb, v):
    world = tb.World(pixels_per_meter=10)
    ground = world.add_body(type="static").add_collider(tb.Shape.plane()).shape
    bones = ({"parent": i - 1, "position": v(0, -5)} for i in range(3))
    doll = world.add_ragdoll(name="doll", bones=bones)
    other, copy, shape, listener = pickle.loads(pickle.dumps((world, doll, ground, world.after_step(print))))
    assert copy.pose() == doll.pose() and copy.bodies == other.bodies[1:] and shape.y_down and listener is None


def test_none_refuses_a_collider_and_lets_a_visit_go_on(v, pile):
    world, ray, hits = pile(), (v(0, 9), v(0, -1)), []
    world.cast_ray_each(ray, hits.append)
    assert len(hits) == 2 and world.cast_ray(ray, predicate={}.get) is None


def test_one_keyword_places_a_joint_anew(tb, v, pile):
    world = pile()
    joint = world.add_joint(b=world.bodies[1], limits=(-1, 1))
    joint.set_options(anchor=v(2, 1))
    assert joint.pose_a.position == v(2, 1) and joint.limits.upper == 1


def test_numpy_grids_are_taken_row_by_row(tb, dimensions):
    heights = np.arange(12.0).reshape(3, 4)
    assert tb.Shape.heightfield(heights, columns=4 * (dimensions == 3)).heights == list(range(12))
    grid = tb.Terrain.grid(heights > 9, columns=4, rows=3)
    assert tb.Terrain.cells(grid, {"y": 2, "columns": 4}) == bytes([0, 0, 1, 1])


def test_a_liquid_gives_its_particles_as_an_array(tb, v):
    world = tb.World(gravity=v(0, -10))
    water = world.add_liquid(spacing=0.25, fill=[{"shape": tb.Shape.ball(0.5), "tag": 7}])
    run(world, 6)
    rows = water.particles()
    assert len(rows) == water.particle_count > 10 and set(rows["tag"]) == {7}
    assert rows["velocity"][:, 1].mean() == pytest.approx(-1, abs=1e-3) and rows["color"][0][3] == 1
    twin = pickle.loads(pickle.dumps(world))
    assert twin.liquids()[0].points == water.points


def test_a_soft_body_gives_its_mesh_as_an_array(tb, v):
    world = tb.World()
    rope = world.add_soft_body(type="rope", points=[v(0, 3), v(2, 3)], spacing=0.25, pins=[{"point": 0}], damping=9)
    run(world, 400)
    assert rope.body.soft_body() == rope and rope.mesh()["position"][-1][1] == pytest.approx(1, abs=0.02)
    twin = pickle.loads(pickle.dumps(world))
    assert twin.soft_bodies()[0].points == rope.points
