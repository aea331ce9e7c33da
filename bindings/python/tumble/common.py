"""What has no dimension. `tumble.d2` and `tumble.d3` have all of it too."""
import sys as _sys

from tumble import _native
from tumble.errors import BadValueError, BusyError, StaleError, TumbleError  # noqa: F401

_native.fill_common(_sys.modules[__name__])
