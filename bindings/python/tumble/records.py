"""Makes the classes of the engine's structs and enumerations, as the extension describes them."""
import copy
import dataclasses
from collections.abc import Iterator
from enum import Enum
from functools import partial
from types import ModuleType
from typing import Any, TypeVar

Same = TypeVar("Same", bound="Record")


class Record:
    """A dataclass that can be unpacked. A dict of its fields, or a tuple of the first ones, can stand for it."""

    __slots__: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self.__slots__)

    def replace(self: Same, **changes: Any) -> Same:
        """A copy with other values in some fields."""
        return type(self)(**{**dict(zip(self.__slots__, self)), **changes})


def add(module: ModuleType, made: type, doc: str) -> type:
    made.__module__, made.__doc__ = module.__name__, doc
    setattr(module, made.__name__, made)
    return made


def field_with(default: Any) -> Any:
    if default is None or isinstance(default, (int, float, str, bytes)):
        return dataclasses.field(default=default)
    return dataclasses.field(default_factory=partial(copy.deepcopy, default))


def add_record(module: ModuleType, name: str, doc: str, names: list[str], defaults: list[Any] | None,
               frozen: bool) -> type:
    fields = [field_with(value) for value in defaults] if defaults else [dataclasses.field() for _ in names]
    made = dataclasses.make_dataclass(name, [(one, Any, field) for one, field in zip(names, fields)], bases=(Record,),
                                      namespace={"__doc__": doc}, frozen=frozen, slots=True)
    return add(module, made, doc)


def add_enum(module: ModuleType, name: str, doc: str, values: list[str]) -> type:
    make: Any = Enum
    made = make(name, {value.upper(): value for value in values}, type=str)
    made.__str__ = str.__str__  # NumPy compares by it.
    return add(module, made, doc)


def scope_in(module: ModuleType, name: str) -> type:
    return getattr(module, name, None) or add(module, type(name, (), {}), "")
