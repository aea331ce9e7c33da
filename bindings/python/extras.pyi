# The stubs of what is written by hand. Each block joins the class or the kind of class that it names.
# handle
@property
def id(self) -> int:
    """The same on every machine, even after its object is gone."""
def __bool__(self) -> bool: ...
def __lt__(self, other: Self) -> bool: ...
# Rotation
@overload
def __mul__(self, other: Rotation) -> Rotation: ...
@overload
def __mul__(self, other: _VecLike) -> Vec: ...
# Pose
def __mul__(self, local: LocalPose) -> Pose: ...
# BasicWorld
def close(self) -> None:
    """Ends it now. Its handles go stale."""
def __enter__(self) -> Self: ...
def __exit__(self, *error: object) -> None: ...
def poses(self, bodies: Iterable[Body] | None = None, interpolated: bool = False) -> NDArray[np.void]:
    """A row for each of these bodies, or of all: `body` (its id), `user_data`, `position` and `rotation`."""
def velocities(self, bodies: Iterable[Body] | None = None) -> NDArray[np.void]:
    """A row for each of these bodies, or of all: `body`, `velocity` and `angular_velocity`."""
def apply_forces(self, bodies: Iterable[Body], forces: ArrayLike) -> None:
    """Adds a force at the centre of mass of each body."""
def cast_rays(self, origins: ArrayLike, directions: ArrayLike, max_distance: float = ...,
              filter: QueryFilter | dict[str, Any] | None = None, **fields: Any) -> NDArray[np.void]:
    """A row for each ray: `hit`, `distance`, `point`, `normal`, `body`, `collider` and the body's `user_data`.

    One origin or direction may serve all rays. The distance of a miss is `max_distance`.
    """
def contact_events(self) -> NDArray[np.void]:
    """A row for each contact among `events`: `phase`, the ids `a`, `b`, `body_a` and `body_b`,
    `point`, `normal`, `approach_speed` and `impulse`.
    """
def sensor_events(self) -> NDArray[np.void]:
    """A row for each overlap among `events`: `phase`, `a`, `b`, `body_a` and `body_b`."""
# World
def moved_poses(self, interpolated: bool = False) -> NDArray[np.void]:
    """`poses` of `moved_bodies`."""
# SoftBody
def mesh(self, origin: _VecLike | None = None) -> NDArray[np.void]:
    """A row for each of `vertices`: its `position` and its `normal`."""
# Liquid
def particles(self, origin: _VecLike | None = None) -> NDArray[np.void]:
    """A row for each of `vertices`: its `tag`, `position`, `velocity` and `color`."""
# dimension
def step_worlds(worlds: Iterable[World], steps: int = 1, threads: int | None = None) -> None:
    """Runs so many steps of each world, on all cores unless told otherwise. The results are those of `step`."""
# common
from tumble.errors import BadValueError as BadValueError, BusyError as BusyError
from tumble.errors import StaleError as StaleError, TumbleError as TumbleError
