"""Tumble, a physics engine for games. Import `tumble.d2` or `tumble.d3`; one program can use both."""
