// The delegates that the library holds. It knows each by its place here, so the collector is free to move them.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Tumble.Interop;

internal static class Callbacks
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void Signature(IntPtr context, int change);

    static readonly Signature kept = Change;
    // Place 0 stands for none.
    static readonly List<(Delegate? Callback, int Holds)> entries = [default];
    static readonly Stack<int> free = new();

    public static readonly IntPtr Hold = Marshal.GetFunctionPointerForDelegate(kept);

    public static int Add(Delegate callback)
    {
        lock (entries)
        {
            if (!free.TryPop(out int place))
            {
                place = entries.Count;
                entries.Add(default);
            }
            entries[place] = (callback, 1);
            return place;
        }
    }

    public static Delegate At(IntPtr context)
    {
        lock (entries) return entries[context.ToInt32()].Callback!;
    }

    [MonoPInvokeCallback(typeof(Signature))]
    public static void Change(IntPtr context, int change)
    {
        int place = context.ToInt32();
        lock (entries)
        {
            var (callback, holds) = entries[place];
            holds += change;
            entries[place] = holds > 0 ? (callback, holds) : default;
            if (holds == 0) free.Push(place);
        }
    }
}
