// Operators in 3D. They round as those of C++ do.
using System.Numerics;

namespace Tumble.D3;

public partial record struct Position
{
    /// <summary>The place at that offset from the origin.</summary>
    public static implicit operator Position(Vector3 offset) => new(offset.X, offset.Y, offset.Z);
    /// <summary>Its offset from the origin, in single precision.</summary>
    public static explicit operator Vector3(Position place) => place - default(Position);
    /// <summary>The place at an offset from another.</summary>
    public static Position operator +(Position from, Vector3 offset) =>
        new(from.X + offset.X, from.Y + offset.Y, from.Z + offset.Z);
    /// <summary>The place from which another lies at an offset.</summary>
    public static Position operator -(Position to, Vector3 offset) => to + -offset;
    /// <summary>The offset from one place to another.</summary>
    public static Vector3 operator -(Position to, Position from) =>
        new((float)(to.X - from.X), (float)(to.Y - from.Y), (float)(to.Z - from.Z));
}

public partial record struct Pose
{
    /// <summary>The world pose of what lies at <paramref name="local"/> within <paramref name="outer"/>.</summary>
    public static Pose operator *(Pose outer, LocalPose local) => Physics.Place(outer, local);
}
