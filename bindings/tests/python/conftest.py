from importlib import import_module

import pytest


@pytest.fixture(params=[2, 3])
def dimensions(request):
    return request.param


@pytest.fixture
def tb(dimensions):
    return import_module(f"tumble.d{dimensions}")


@pytest.fixture
def v(dimensions):
    return lambda x=0, y=0, z=0: (x, y, z)[:dimensions]


@pytest.fixture
def pile(tb, v):
    """Makes a world with a ground and some balls above it."""
    def make(count=1, kind=None, **options):
        world = (kind or tb.World)(**options)
        world.add_body(type="static", name="ground").add_collider(tb.Shape.plane())
        for i in range(count):
            ball = world.add_body(position=v(i % 20 * 1.01 + i * 1e-3, 1 + i // 20 * 1.1), user_data=i)
            ball.add_collider(tb.Shape.ball(0.5), events=True)
        return world
    return make
