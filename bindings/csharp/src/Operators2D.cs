// Operators in 2D. They round as those of C++ do.
using System.Numerics;

namespace Tumble.D2;

public partial record struct Position
{
    /// <summary>The place at that offset from the origin.</summary>
    public static implicit operator Position(Vector2 offset) => new(offset.X, offset.Y);
    /// <summary>Its offset from the origin, in single precision.</summary>
    public static explicit operator Vector2(Position place) => place - default(Position);
    /// <summary>The place at an offset from another.</summary>
    public static Position operator +(Position from, Vector2 offset) =>
        new(from.X + offset.X, from.Y + offset.Y);
    /// <summary>The place from which another lies at an offset.</summary>
    public static Position operator -(Position to, Vector2 offset) => to + -offset;
    /// <summary>The offset from one place to another.</summary>
    public static Vector2 operator -(Position to, Position from) =>
        new((float)(to.X - from.X), (float)(to.Y - from.Y));
}

public partial record struct Rotation
{
    /// <summary>The turn by <paramref name="b"/> and then by <paramref name="a"/>.</summary>
    public static Rotation operator *(Rotation a, Rotation b) => Physics.Compose(a, b);
    /// <summary>A vector, turned.</summary>
    public static Vector2 operator *(Rotation rotation, Vector2 vector) => Physics.Rotate(rotation, vector);
}

public partial record struct Pose
{
    /// <summary>The world pose of what lies at <paramref name="local"/> within <paramref name="outer"/>.</summary>
    public static Pose operator *(Pose outer, LocalPose local) => Physics.Place(outer, local);
}
