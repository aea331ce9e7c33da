"""Pickles and deep copies. They hold portable snapshots, so only the same version of the engine reads them."""
from importlib import import_module
from types import ModuleType
from typing import Any

from tumble.errors import StaleError


def load_snapshot(space: str, data: bytes) -> Any:
    return import_module(space).from_bytes(data)


def load_world(kind: Any, base: Any, options: Any, snapshot: Any) -> Any:
    world = kind.__new__(kind)
    base.__init__(world, options)
    world.restore(snapshot)
    return world


def load_shape(snapshot: Any) -> Any:
    return snapshot.shapes()[0]


def load_nothing() -> None:
    return None


def load_handle(world: Any, kind: str, identity: int) -> Any:
    if kind in ("softbody", "liquid"):
        body = world.body(identity)
        return body and (body.liquid() if kind == "liquid" else body.soft_body())
    return getattr(world, kind)(identity)


def reduce_handle(handle: Any) -> tuple[Any, ...]:
    """It leads to the same object of its world's copy. One whose object has been removed becomes None."""
    if handle._world is None:
        raise StaleError("its world is gone")
    return load_handle, (handle._world, type(handle).__name__.lower(), handle.id)


def load_ragdoll(options: Any, top: Any) -> Any:
    return top._world.find_ragdoll(options, top)


def reduce_ragdoll(ragdoll: Any) -> tuple[Any, ...]:
    if not hasattr(ragdoll, "_options"):
        raise TypeError("a scene's ragdoll cannot be pickled, since its skeleton is in the scene's file")
    return load_ragdoll, (ragdoll._options, ragdoll.bodies[0])


def note_skeletons(space: ModuleType) -> None:
    """A ragdoll is found again by the options that made it."""
    add, find = space.World.add_ragdoll, space.World.find_ragdoll

    def noted(ragdoll: Any, options: Any) -> Any:
        if ragdoll is not None:
            ragdoll._options = options
        return ragdoll

    def add_ragdoll(world: Any, options: Any = None, **fields: Any) -> Any:
        options = space._ragdoll_options(options, **fields)
        return noted(add(world, options), options)

    def find_ragdoll(world: Any, options: Any, top: Any = None) -> Any:
        options = space._ragdoll_options(options)
        return noted(find(world, options, top), options)

    space.World.add_ragdoll, space.World.find_ragdoll = add_ragdoll, find_ragdoll


def complete(space: ModuleType) -> None:
    def reduce_world(world: Any) -> tuple[Any, ...]:
        base = space.World if isinstance(world, space.World) else space.CollisionWorld
        options = base.options(world).replace(simd="best")
        return load_world, (type(world), base, options, base.snapshot(world)), getattr(world, "__dict__", None)

    def reduce_shape(shape: Any) -> tuple[Any, ...]:
        with space.CollisionWorld(pixels_per_meter=1 if shape.y_down else None) as world:
            world.add_body(type="static").add_collider(shape)
            return load_shape, (world.snapshot(),)

    space.Snapshot.__reduce__ = lambda self: (load_snapshot, (space.__name__, self.to_bytes()))
    space.Shape.__reduce__ = reduce_shape
    space.Shape.__deepcopy__ = lambda self, memo: self
    space.Ragdoll.__reduce__ = reduce_ragdoll
    note_skeletons(space)
    space.Listener.__reduce__ = lambda self: (load_nothing, ())
    space.BasicWorld.__reduce__ = reduce_world
    for name in ("Body", "Collider", "Joint", "Character", "Vehicle", "SoftBody", "Liquid", "Force"):
        getattr(space, name).__reduce__ = reduce_handle
