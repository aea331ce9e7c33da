// What one thread's calls need while they run. It is reused, so a call makes no garbage.
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Tumble.Interop;

internal sealed unsafe class Frame
{
    const int ScratchSize = 1 << 14;

    [ThreadStatic] static Frame? current;

    /// <summary>Something that lasts until its call ends: one of these three.</summary>
    record struct Loan(object? Kept, IntPtr Block, int Callback);

    readonly IntPtr scratch = Marshal.AllocHGlobal(ScratchSize);
    readonly List<Loan> loans = [];
    int used;

    /// <summary>What the running call will throw.</summary>
    public Exception? Pending;

    static Frame() => Native.HearErrors();

    ~Frame() => Marshal.FreeHGlobal(scratch);

    public static Frame Current => current ??= new Frame();

    public (int Used, int Loans) Level => (used, loans.Count);

    public Exception? TakePending()
    {
        Exception? taken = Pending;
        Pending = null;
        return taken;
    }

    public T* Allocate<T>(int count) where T : unmanaged
    {
        long size = ((long)count * sizeof(T) + 7) / 8 * 8;
        if (size > ScratchSize - used)
        {
            loans.Add(new Loan(null, Marshal.AllocHGlobal(new IntPtr(size)), 0));
            return (T*)loans[^1].Block;
        }
        used += (int)size;
        return (T*)((byte*)scratch + used - size);
    }

    public void Keep(object value) => loans.Add(new Loan(value, IntPtr.Zero, 0));

    public IntPtr Lend(Delegate callback)
    {
        loans.Add(new Loan(null, IntPtr.Zero, Callbacks.Add(callback)));
        return (IntPtr)loans[^1].Callback;
    }

    public void Rewind((int Used, int Loans) level)
    {
        used = level.Used;
        for (int last = loans.Count - 1; last >= level.Loans; last--)
        {
            Loan loan = loans[last];
            loans.RemoveAt(last);
            if (loan.Block != IntPtr.Zero) Marshal.FreeHGlobal(loan.Block);
            if (loan.Callback != 0) Callbacks.Change((IntPtr)loan.Callback, -1);
        }
    }

    public static T[] NewArray<T>(int count) => count == 0 ? [] : new T[count];

    public static T[] Room<T>(T[]? buffer, int count) => buffer?.Length >= count ? buffer : new T[2 * count];

    public static ArgumentException NotMade(string type) =>
        new($"A {type} must be made with `new`, which gives it its defaults.");
}

/// <summary>One call of the library.</summary>
internal readonly ref struct Call
{
    public readonly Frame Frame;
    readonly (int, int) level;
    readonly bool borrows;

    /// <param name="borrows">Its result holds memory that the library lends.</param>
    public Call(bool borrows)
    {
        Frame = Frame.Current;
        level = Frame.Level;
        this.borrows = borrows;
    }

    public void Check()
    {
        if (Frame.Pending is null) return;
        ExceptionDispatchInfo.Capture(Frame.TakePending()!).Throw();
    }

    public void Dispose()
    {
        if (borrows) Native.tb_release_results();
        Frame.Rewind(level);
    }
}
