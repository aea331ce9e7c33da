using System;

namespace Tumble;

/// <summary>Why a call failed.</summary>
public enum TumbleError
{
    /// <summary>It did not.</summary>
    None,
    /// <summary>The handle is null, as a default one is.</summary>
    NullHandle,
    /// <summary>Its object has been removed.</summary>
    StaleHandle,
    /// <summary>Its world has been disposed of. That is thrown as an <see cref="ObjectDisposedException"/>.</summary>
    DestroyedWorld,
    /// <summary>An argument is none of the values of its type.</summary>
    BadArgument,
    /// <summary>The engine refused a value or a call, or set a fault aside during a step.</summary>
    Refused,
    /// <summary>Geometry, bytes or a file could not be used.</summary>
    BadData,
    /// <summary>A world cannot be disposed of while a call on it is running.</summary>
    Busy,
    /// <summary>There was no memory for an argument or a result.</summary>
    OutOfMemory,
}

/// <summary>A call that the engine refused.</summary>
public sealed class TumbleException : Exception
{
    internal TumbleException(TumbleError error, string message) : base(message) => Error = error;

    /// <summary>The kind of cause.</summary>
    public TumbleError Error { get; }
}
