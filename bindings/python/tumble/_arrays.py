"""NumPy's side of the calls that take and give many rows. native/arrays.cpp has the same layouts."""
import math
from types import ModuleType
from typing import Any

import numpy as np

from tumble.errors import BadValueError


def layouts(dimensions: int) -> dict[str, Any]:
    position, vector = ("f8", (dimensions,)), ("f4", (dimensions,))
    pair = {"phase": "U5", "a": "u8", "b": "u8", "body_a": "u8", "body_b": "u8"}
    rows: dict[str, dict[str, Any]] = {
        "pose": {"body": "u8", "user_data": "u8", "position": position, "rotation": ("f4", (2 * dimensions - 2,))},
        "velocity": {"body": "u8", "velocity": vector, "angular_velocity": vector if dimensions == 3 else "f4"},
        "hit": {"body": "u8", "collider": "u8", "user_data": "u8", "point": position, "normal": vector,
                "distance": "f4", "hit": "?"},
        "mesh": {"position": vector, "normal": vector},
        "particle": {"tag": "u8", "position": vector, "velocity": vector, "color": ("f4", 4)},
        "pair": pair,
        "contact": {**pair, "point": position, "normal": vector, "approach_speed": "f4", "impulse": "f4"},
    }
    return {name: np.dtype(list(fields.items()), align=True) for name, fields in rows.items()}


def complete(space: ModuleType, dimensions: int) -> None:
    def vectors(name: str, given: Any) -> Any:
        array = np.asarray(given, dtype=float)
        if array.shape == (0,):
            return array.reshape(0, dimensions)
        if array.shape[-1:] != (dimensions,):
            raise BadValueError(f"{name} must have {dimensions} numbers in each row, but its shape is {array.shape}")
        return array

    def rows(array: Any) -> Any:
        return np.array(array, order="C").reshape(-1, dimensions)

    def apply_forces(world: Any, bodies: Any, forces: Any) -> None:
        world._apply_forces(bodies, rows(vectors("forces", forces)))

    def cast_rays(world: Any, origins: Any, directions: Any, max_distance: float = math.inf, filter: Any = None,
                  **fields: Any) -> Any:
        origins, directions = np.broadcast_arrays(vectors("origins", origins), vectors("directions", directions))
        hits = world._cast_rays(rows(origins), rows(directions), float(max_distance), filter, **fields)
        return hits.reshape(origins.shape[:-1] or (1,))

    vars(space)["_rows"] = layouts(dimensions)
    space.BasicWorld.apply_forces = apply_forces
    space.BasicWorld.cast_rays = cast_rays
