// `Tests test`, `Tests game ...` as lockstep/game.cpp, or `Tests frame ...` as bench/bindings/frame.cpp.
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using Tests;

switch (args)
{
    case ["game", "2", .. var rest]: Tests.D2.Game.Play(rest); return;
    case ["game", "3", .. var rest]: Tests.D3.Game.Play(rest); return;
    case ["frame", "2", var count]: Tests.D2.Frames.Time(int.Parse(count)); return;
    case ["frame", "3", var count]: Tests.D3.Frames.Time(int.Parse(count)); return;
}

var tests = from type in Assembly.GetExecutingAssembly().GetTypes()
            where type.Name is "Api" or "Manual"
            from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
            select method;
foreach (MethodInfo test in tests) test.Invoke(null, null);

using var file = new PEReader(File.OpenRead(typeof(Tumble.Engine).Assembly.Location));
MetadataReader metadata = file.GetMetadataReader();
foreach (TypeReference used in metadata.TypeReferences.Select(metadata.GetTypeReference))
{
    string name = $"{metadata.GetString(used.Namespace)}.{metadata.GetString(used.Name)}";
    bool reflects = name.StartsWith("System.Reflection") || name.StartsWith("System.Linq") || name == "System.Activator";
    Check.That(!reflects || name.EndsWith("Attribute"), name);
}
Console.WriteLine($"{tests.Count()} tests passed.");
