"""Exceptions, collections and other threads in the middle of a step."""
import gc
import signal
import subprocess
import sys
import threading
import weakref

import pytest


def test_a_listeners_exception_comes_after_the_step(tb, pile):
    world, twin, heard = pile(2), pile(2), []
    world.after_step(lambda: 1 / 0, once=True)
    world.after_step(lambda: heard.append(world.step_count))
    with pytest.raises(ZeroDivisionError):
        world.step()
    world.step()
    tb.step_worlds([twin], 2)
    assert heard == [1, 2] and world.hash() == twin.hash()


def test_a_wrong_answer_raises(pile):
    world = pile()
    world.add_force(type="custom", function=lambda body: "up")
    with pytest.raises(TypeError, match="answer must be"):
        world.step()


def test_a_listener_cannot_close_its_world(tb, pile):
    world = pile()
    world.after_step(world.close, once=True)
    with pytest.raises(tb.BusyError):
        world.step()
    assert len(world.bodies) == 2


def test_a_collection_in_a_hook_is_harmless(tb, pile):
    holder = [pile(5)]
    cycle = [pile(), tb.Shape.ball(1), holder[0].snapshot(), holder[0].bodies]
    cycle.append(cycle)
    del cycle
    holder[0].bodies[1].colliders[0].hooks = True
    holder[0].set_hooks(accept_contact=lambda contact: holder.clear() or gc.collect() >= 0)
    heard = []
    holder[0].on_contact_begin(heard.append)
    while holder:
        holder[0].step()
    assert not any(event.body_a for event in heard)


def test_a_world_that_only_its_callbacks_hold_is_collected(tb, pile):
    class Game:
        def __init__(self):
            self.world = pile()
            self.world.on_contact_begin(self.hear)
            self.world.add_force(type="custom", function=self.hear)
            self.world.before_step(self.world.hash)

        def hear(self, event):
            pass

    game = Game()
    watch, ball = weakref.ref(game), game.world.bodies[1]
    del game
    gc.collect()
    assert watch() is None and not ball


def test_another_thread_runs_during_a_step_and_is_kept_out(tb, pile):
    world, other, refusals = pile(2000), pile(), []
    ball = world.bodies[1]
    stepper = threading.Thread(target=world.step, args=[0.5])
    stepper.start()
    while stepper.is_alive():
        for call in (ball.wake, world.poses):
            try:
                call()
            except tb.BusyError as error:
                refusals.append(error)
        other.step()
        stepper.join(0.001)
    assert refusals and world.step_count == 1


@pytest.mark.parametrize("threads", [None, 1, 5])
def test_many_worlds_step_as_each_would_alone(tb, pile, threads):
    together, alone = ([pile(count) for count in range(0, 120, 10)] for _ in range(2))
    for world in together + alone:
        world.on_contact_begin(lambda event: event.body_b.wake())
    tb.step_worlds(together, 40, threads)
    for world in alone * 40:
        world.step()
    assert [world.hash() for world in together] == [world.hash() for world in alone]

    together[3].after_step(lambda: together[4].hash())
    with pytest.raises(tb.BusyError):
        tb.step_worlds(together, 2, threads)
    assert [world.step_count for world in together] == [42] * 3 + [41] + [42] * 8
    with pytest.raises(tb.BadValueError, match="twice"):
        tb.step_worlds(together[:1] * 2)


def test_ctrl_c_ends_many_steps(tb, pile):
    worlds = [pile(5, sleep=False) for _ in range(3)]
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        tb.step_worlds(worlds, 10 ** 7, 2)
    assert all(world.step_count < 10 ** 7 for world in worlds)


@pytest.mark.parametrize("listener", ["pass", "world.after_step(lambda: sum(i for i in range(10 ** 5)))"])
def test_a_program_ends_well_while_a_daemon_thread_steps(tb, listener):
    program = f"""if True:
        import threading, time, {tb.__name__} as tb
        world = tb.World(sleep=False)
        for _ in range(5000):  # Steps of no length would take the lock back before another thread could.
            world.add_body()
        {listener}
        threading.Thread(target=lambda: any(world.step() for _ in iter(int, 1)), daemon=True).start()
        time.sleep(0.05)"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
