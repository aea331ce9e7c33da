using System.Runtime.CompilerServices;
using Tumble;
using Tumble.D3;
using static Tests.Check;
using static Tests.D3.Space;

namespace Tests.D3;

static class Api
{
    static World Ground()
    {
        var world = new World();
        world.AddBody(new() { Type = BodyType.Static }).AddCollider(Shape.Plane());
        return world;
    }

    static Body AddBall(World world, float x, float y = 1)
    {
        Body ball = world.AddBody(new() { Position = V(x, y) });
        ball.AddCollider(Shape.Ball(0.5f), new() { Hooks = true });
        return ball;
    }

    static void Run(World world, int steps)
    {
        while (steps-- > 0) world.Step();
    }

    static void Collect()
    {
        GC.Collect(2, GCCollectionMode.Aggressive, true, true);
        GC.WaitForPendingFinalizers();
    }

    public static void StaleHandlesAndDisposedObjectsThrow()
    {
        World world = Ground();
        Body removed = AddBall(world, 0), kept = AddBall(world, 2);
        removed.Remove();
        That(!removed.Valid && !default(Body).Valid && world.Body(kept.Id) == kept && kept != removed);
        That(Throws<TumbleException>(removed.Wake).Error == TumbleError.StaleHandle);
        That(Throws<TumbleException>(default(Body).Wake).Error == TumbleError.NullHandle);
        Shape shape = kept.Colliders()[0].Shape;
        HashSet<Shape> known = [shape, kept.Colliders()[0].Shape];
        That(known.Count == 1 && shape == kept.Colliders()[0].Shape && shape != Shape.Ball(0.5f));
        shape.Dispose();
        shape.Dispose();
        That(known.Remove(shape));
        Throws<ObjectDisposedException>(() => kept.AddCollider(shape));
        That(kept.Colliders()[0].Shape.Radius == 0.5f);
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(world.Step);
        Throws<ObjectDisposedException>(kept.Wake);
    }

    public static void BadValuesAreNamedAndChangeNothing()
    {
        using World world = Ground();
        Body ball = AddBall(world, 0);
        ulong hash = world.Hash();
        Throws<TumbleException>(() => ball.Velocity = V(float.NaN, 0), "velocity");
        Throws<TumbleException>(() => ball.Type = (BodyType)7, "type");
        Throws<TumbleException>(() => _ = new World(new() { Substeps = 0 }), "substeps");
        That(Throws<TumbleException>(() => Shape.Ball(-1), "radius").Error == TumbleError.BadData);
        Throws<TumbleException>(() => Physics.LoadWorld("missing.json"), "missing.json");
        Throws<TumbleException>(() => ball.AddCollider(null!), "shape");
        Throws<ArgumentException>(() => world.AddBody(default(BodyOptions)), "`new`");
        Throws<ArgumentException>(() => ball.Name = "a\0b");
        That(world.Hash() == hash && world.Bodies().Length == 2);
    }

    public static void AListenersExceptionComesAfterTheStep()
    {
        using World world = Ground();
        ulong heard = 0;
        world.OnAfterStep(() => throw new FormatException(), new() { Once = true });
        void Hear() => heard = world.StepCount;
        world.AfterStep += Hear;
        Throws<FormatException>(world.Step);
        That(heard == 1);
        world.AfterStep -= Hear;
        world.OnAfterStep(world.Dispose, new() { Once = true });
        That(Throws<TumbleException>(world.Step).Error == TumbleError.Busy);
        world.Step();
        That(heard == 1 && world.StepCount == 3);
    }

    public static void CallbacksAnswerWhateverTheCollectorDoes()
    {
        using World world = Ground();
        Body floating = AddBall(world, -5, 3), resting = AddBall(world, 0), sinking = AddBall(world, 5);
        Force lift = world.AddForce(new()
        {
            Type = ForceType.Custom,
            Bodies = [floating],
            Function = body => new() { Force = V(0, 9.81f * body.Mass) },
        });
        lift.SetOptions(lift.Options() with { Name = "lïft" });
        world.SetHooks(new()
        {
            BeforeSolve = (ContactEvent contact, ref ContactSettings settings) => settings.Enabled = contact.Point.X < 2,
            AcceptContact = _ =>
            {
                Shape.Ball(1);
                Collect();
                return true;
            },
        });
        Collect();
        Run(world, 60);
        That(Math.Abs(floating.Position.Y - 3) < 1e-3 && Math.Abs(resting.Position.Y - 0.5) < 0.01);
        That(sinking.Position.Y < -3 && lift.Name == "lïft");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Listen(World world)
    {
        var heard = new List<ContactEvent>();
        world.ContactBegin += heard.Add;
        return new WeakReference(heard);
    }

    public static void AWorldHoldsItsListenersUntilItEnds()
    {
        World world = Ground();
        WeakReference heard = Listen(world);
        Collect();
        That(heard.IsAlive);
        world.Dispose();
        Collect();
        That(!heard.IsAlive);
    }

    public static void NestedOptionsGoThereAndBack()
    {
        using World world = Ground();
        var options = new JointOptions { Type = JointType.SixAxis, B = AddBall(world, 0, 5) };
        options.Linear[1] = new JointAxis { Limits = new(-2, 0) };
        That(world.AddJoint(options).Options().Linear[1].Limits == new JointLimits(-2, 0));
        var parts = Enumerable.Range(0, 900).Select(i => new ShapePart { Shape = Shape.Ball(1), Pose = { Position = V(i, 0) } });
        That(Shape.Compound(parts.ToArray()).Parts().Max(part => part.Pose.Position.X) == 899);
        LoadedWorld loaded = Physics.LoadWorld(SceneFile.Parse(world.WriteScene()));
        Run(loaded.World, 120);
        That(Math.Abs(loaded.World.Body(options.B.Id).Position.Y - 3) < 0.01 && loaded.Scene.Joints().Length == 1);
        loaded.World.Dispose();
    }

    public static void ASteadyFrameAllocatesNothing()
    {
        using var world = new World();
        Game.Build(world);
        int heard = 0;
        world.ContactStay += _ => heard++;
        var filter = new QueryFilter { Predicate = collider => !collider.Sensor };
        var hits = new Hit[4];
        Snapshot start = world.Snapshot(), latest = new();
        long allocated = 0;
        for (int round = 0; round < 2; round++)
        {
            world.Restore(start);
            allocated = GC.GetAllocatedBytesForCurrentThread();
            while (world.StepCount < 200)
            {
                Game.PlayStep(world);
                foreach (BodyPose moved in world.MovedPoses()) That(moved.Body.Pose == moved.Pose);
                That(world.CastRayAll(new() { Origin = V(0, 30), Direction = V(0, -1) }, hits, filter) > 0);
                world.Snapshot(latest);
            }
            allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        }
        That(allocated == 0 && heard > 0, $"{allocated} bytes, {heard} events");
    }
}
