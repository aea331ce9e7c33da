// frame.cpp in C#.
using System.Diagnostics;
using Tumble;
using Tumble.D3;
using static Tests.D3.Space;

namespace Tests.D3;

static class Frames
{
    public static void Time(int count)
    {
        bool flat = V(0, 0, 1).Length() == 0;
        using var world = new World(new() { Sleep = false });
        world.AddBody(new() { Type = BodyType.Static }).AddCollider(Shape.Plane());
        Shape[] shapes = [Shape.Box(V(1, 1, 1)), Shape.Ball(0.5f)];
        for (int i = 0; i < count; i++)
        {
            int column = i % 500, layer = i / 500;
            var position = V((flat ? column : column % 25) * 1.125f + layer % 2 * 0.25f, 1 + layer * 1.25f,
                             column / 25 * 1.125f + layer % 3 * 0.125f);
            world.AddBody(new() { Position = position }).AddCollider(shapes[i % 3 / 2], new() { Events = i % 10 == 0 });
        }

        const int frames = 600;
        double heights = 0;
        long begun = 0;
        var clock = Stopwatch.StartNew();
        for (int frame = 0; frame < frames; frame++)
        {
            world.Step();
            foreach (ref readonly BodyPose body in world.Poses()) heights += body.Pose.Position.Y;
            foreach (ref readonly ContactEvent contact in world.ContactEvents()) begun += contact.Phase == Phase.Begin ? 1 : 0;
        }
        Console.WriteLine($"{clock.Elapsed.TotalMilliseconds / frames} {heights:F0} {begun}");
    }
}
