"""Vectors and positions."""
from __future__ import annotations

import math
from collections.abc import Iterable

VecLike = Iterable[float]


class Vec(tuple[float, ...]):
    """A tuple of two or three numbers, with arithmetic. Any sequence of as many can be given in its place."""

    __slots__ = ()

    def __new__(cls, *coordinates: float) -> Vec:
        return super().__new__(cls, coordinates)

    def __getnewargs__(self) -> tuple[float, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"Vec{super().__repr__()}"

    @property
    def x(self) -> float:
        return self[0]

    @property
    def y(self) -> float:
        return self[1]

    @property
    def z(self) -> float:
        return self[2]

    def __add__(self, other: VecLike) -> Vec:  # type: ignore[override]
        return Vec(*(a + b for a, b in zip(self, other, strict=True)))

    __radd__ = __add__

    def __sub__(self, other: VecLike) -> Vec:
        return Vec(*(a - b for a, b in zip(self, other, strict=True)))

    def __rsub__(self, other: VecLike) -> Vec:
        return -self + other

    def __neg__(self) -> Vec:
        return Vec(*(-a for a in self))

    def __mul__(self, scale: float) -> Vec:  # type: ignore[override]
        return Vec(*(a * scale for a in self))

    def __rmul__(self, scale: float) -> Vec:  # type: ignore[override]
        return self * scale

    def __truediv__(self, divisor: float) -> Vec:
        return Vec(*(a / divisor for a in self))

    def dot(self, other: VecLike) -> float:
        # `sum` rounds otherwise from one version of Python to the next.
        return math.fsum(a * b for a, b in zip(self, other, strict=True))

    @property
    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def normalized(self) -> Vec:
        """Of length 1. Zero stays zero."""
        return self / (self.length or 1)
