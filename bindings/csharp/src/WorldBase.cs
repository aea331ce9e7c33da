using System;
using System.Collections.Generic;
using Tumble.Interop;

namespace Tumble;

/// <summary>What worlds of both dimensions share. Handles are plain values that do not keep a world alive, so the
/// collector never ends one: dispose of it.</summary>
/// <typeparam name="TListener">The handle to a subscription.</typeparam>
public abstract class WorldBase<TListener> : Keyed, IDisposable
{
    readonly List<(string Event, Delegate Handler, TListener Listener)> subscriptions = [];
    bool disposed;

    private protected WorldBase() { }

    /// <summary>Ends it with all that it holds. Inside one of its own listeners this throws instead.</summary>
    public void Dispose()
    {
        if (disposed) return;
        using var call = new Call(false);
        Destroy();
        call.Check();
        disposed = true;
        subscriptions.Clear();
        GC.SuppressFinalize(this);
    }

    private protected abstract void Destroy();

    private protected abstract void Remove(TListener listener);

    private protected void Subscribe(string name, Delegate handler, TListener listener) =>
        subscriptions.Add((name, handler, listener));

    private protected void Unsubscribe(string name, Delegate handler)
    {
        int place = subscriptions.FindLastIndex(one => one.Event == name && one.Handler == handler);
        if (place < 0) return;
        Remove(subscriptions[place].Listener);
        subscriptions.RemoveAt(place);
    }
}
