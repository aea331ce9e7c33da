"""Tumble in 3D: `import tumble.d3 as tb`."""
import sys as _sys

from tumble import _native, _space
from tumble.common import *  # noqa: F401, F403
from tumble.vectors import Vec  # noqa: F401

_native.fill_3d(_sys.modules[__name__])
_space.complete(_sys.modules[__name__], 3)
