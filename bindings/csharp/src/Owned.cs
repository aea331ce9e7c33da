using System;
using System.Threading;
using Tumble.Interop;

namespace Tumble;

/// <summary>Something that the engine keeps for a managed object.</summary>
public abstract class Keyed
{
    internal Key key;

    private protected Keyed() { }
}

/// <summary>A value in the engine's heap. The collector frees it, and whatever uses it keeps its own share.</summary>
public abstract class Owned : Keyed, IDisposable
{
    private protected Owned() { }

    /// <summary>Frees it.</summary>
    ~Owned() => Free();

    internal abstract string Name { get; }

    /// <summary>Frees it now.</summary>
    public void Dispose()
    {
        Free();
        GC.SuppressFinalize(this);
    }

    private protected abstract void Release(Key key);

    void Free()
    {
        long taken = Interlocked.Exchange(ref key.Value, 0);
        if (taken != 0) Release(new Key { Value = taken });
    }
}
