"""Gives the classes of one dimension their operators, and the calls that are written in Python."""
import os
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from tumble import _arrays, _pickling
from tumble.errors import BadValueError

HANDLES = ("Body", "Collider", "Joint", "Character", "Vehicle", "SoftBody", "Liquid", "Force", "Listener")


def complete(space: ModuleType, dimensions: int) -> None:
    for name in (*HANDLES, "Ragdoll"):
        getattr(space, name).__bool__ = lambda self: self.valid
    for name in HANDLES:
        getattr(space, name).__repr__ = lambda self: f"<{type(self).__name__} {self.id}>"
    space.Shape.__eq__ = lambda self, other: isinstance(other, space.Shape) and self.identity() == other.identity()
    space.Shape.__hash__ = lambda self: self.identity()
    space.Rotation.__mul__ = lambda self, other: (
        space.compose if isinstance(other, space.Rotation) else space.rotate)(self, other)
    space.Pose.__mul__ = lambda self, local: space.place(self, local)
    space.BasicWorld.__enter__ = lambda self: self
    space.BasicWorld.__exit__ = lambda self, *error: self.close()

    def step_worlds(worlds: Iterable[Any], steps: int = 1, threads: int | None = None) -> None:
        """Runs so many steps of each world, on all cores unless told otherwise. The results are those of `step`."""
        if steps < 0 or (threads is not None and threads < 1):
            raise BadValueError("steps must be at least 0, and threads at least 1")
        space._step_worlds(worlds, steps, threads or os.cpu_count() or 1)

    vars(space)["step_worlds"] = step_worlds
    _arrays.complete(space, dimensions)
    _pickling.complete(space)
