using System.Numerics;
using System.Runtime.CompilerServices;

namespace Tests
{
    static class Check
    {
        public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
        {
            if (!holds) throw new InvalidOperationException($"This does not hold: {what}");
        }

        public static T Throws<T>(Action call, string words = "") where T : Exception
        {
            try { call(); }
            catch (T thrown) when (thrown.Message.Contains(words)) { return thrown; }
            throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
        }
    }
}

namespace Tests.D2
{
    static class Space
    {
        public static Vector2 V(float x, float y, float _ = 0) => new(x, y);
    }
}

namespace Tests.D3
{
    static class Space
    {
        public static Vector3 V(float x, float y, float z = 0) => new(x, y, z);
    }
}
