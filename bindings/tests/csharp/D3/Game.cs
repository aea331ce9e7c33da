// lockstep/game.cpp in C#.
using Tumble;
using Tumble.D3;
using static Tests.D3.Space;

namespace Tests.D3;

static class Game
{
    public static void Build(World world)
    {
        world.AddBody(new() { Type = BodyType.Static }).AddCollider(Shape.Plane());
        Shape[] shapes = [Shape.Box(V(1, 0.5f, 0.75f)), Shape.Ball(0.5f), Shape.Capsule(0.25f, 0.5f)];
        for (int i = 0; i < 30; i++)
        {
            Body body = world.AddBody(new()
            {
                Position = V(i % 5 * 1.125f - 2, 1 + i * 0.375f, i % 4 * 0.125f),
                Rotation = Physics.RotationBetween(V(1, 0), V(8, i, 1)),
            });
            body.AddCollider(shapes[i % 3], new() { Restitution = 0.25f, Events = true });
            if (i == 0) world.AddJoint(new() { B = body, Motor = new() { Speed = 2, MaxForce = 50 } });
        }
        world.AddCharacter(new() { Position = V(-5, 1) });
    }

    public static void PlayStep(World world)
    {
        int step = (int)world.StepCount;
        var ray = new Ray { Origin = V(step % 8 - 4, 20), Direction = V(0, -1) };
        if (world.CastRay(ray) is { Body.Type: BodyType.Dynamic } hit) hit.Body.ApplyImpulse(V(0.25f, 0.5f), hit.Point);
        Span<Character> heroes = stackalloc Character[1];
        world.Characters(heroes);
        heroes[0].WantedVelocity = V(step % 120 < 80 ? 3 : -3, 0);
        world.Step();
        foreach (ref readonly ContactEvent contact in world.ContactEvents())
        {
            if (contact is { Phase: Phase.Begin, BodyB.Type: BodyType.Dynamic }) contact.BodyB.ApplyImpulse(contact.Normal);
        }
    }

    public static void Play(string[] words)
    {
        using var world = new World();
        if (words[0] == "-") Build(world);
        else world.Restore(Physics.FromBytes(File.ReadAllBytes(words[0])));
        while (world.StepCount < ulong.Parse(words[2])) PlayStep(world);
        File.WriteAllBytes(words[1], world.Snapshot().ToBytes());
        Console.WriteLine(world.Hash());
    }
}
