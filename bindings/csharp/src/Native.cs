// The parts of the C API that are not generated.
using System;
using System.Runtime.InteropServices;
using System.Text;

#if NET
[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]
#endif

namespace Tumble.Interop;

/// <summary>Unity and Mono compile a callback ahead of time if it has an attribute of this name.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type signature) : Attribute
{
    public Type Signature { get; } = signature;
}

internal static unsafe partial class Native
{
    public const ulong Mark = 0x656c626d7554;
    const string Library = "tumble_c";

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void ErrorHandler(IntPtr context, TumbleError error, Text message);
    static readonly ErrorHandler handler = OnError;

    public static void HearErrors() => tb_set_error_handler(Marshal.GetFunctionPointerForDelegate(handler), IntPtr.Zero);

    [MonoPInvokeCallback(typeof(ErrorHandler))]
    static void OnError(IntPtr context, TumbleError error, Text message) =>
        Frame.Current.Pending ??= error == TumbleError.DestroyedWorld
            ? new ObjectDisposedException("World", message.Get())
            : new TumbleException(error, message.Get());

    [DllImport(Library, ExactSpelling = true, CallingConvention = CallingConvention.Cdecl)]
    static extern void tb_set_error_handler(IntPtr handler, IntPtr context);

    [DllImport(Library, ExactSpelling = true, CallingConvention = CallingConvention.Cdecl)]
    public static extern void tb_release_results();
}

#pragma warning disable CS0169, CS0649 // The library fills them.
internal struct Key
{
    public long Value;

    public static Key From(Frame _, Keyed world) => (world ?? throw new ArgumentNullException(nameof(world))).key;

    public static Key From(Frame frame, Owned? value)
    {
        if (value is null) return default;
        frame.Keep(value);
        Key key = value.key;
        return key.Value != 0 ? key : throw new ObjectDisposedException(value.Name);
    }
}

internal readonly record struct Handle
{
    public readonly ulong World, Id, Serial;
}

internal struct Jobs
{
    IntPtr run, context;
}

internal unsafe struct Text
{
    byte* bytes;

    public readonly string Get() => *bytes == 0 ? "" : Marshal.PtrToStringUTF8((IntPtr)bytes)!;

    public static Text From(Frame frame, string? text)
    {
        if (string.IsNullOrEmpty(text)) return default;
        if (text.Contains('\0')) throw new ArgumentException("Text cannot hold the character U+0000.");
        int size = Encoding.UTF8.GetByteCount(text);
        byte* bytes = frame.Allocate<byte>(size + 1);
        bytes[Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, size))] = 0;
        return new Text { bytes = bytes };
    }
}
