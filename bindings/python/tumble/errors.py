"""What the engine raises. A value of the wrong type is a TypeError."""


class TumbleError(Exception):
    """The engine refused a call."""


class BadValueError(TumbleError, ValueError):
    """A value, a file or some bytes could not be used."""


class StaleError(TumbleError):
    """The object has been removed, or its world is closed."""


class BusyError(TumbleError):
    """Another thread is using the world, or it is being closed from within one of its own calls."""
