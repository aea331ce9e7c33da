"""Where the bindings depart from a plain mirror of the C++ headers. All that is not named here is bound as it stands.

A key is a C++ name: "Stats", "Body::set_mass", "cast_ray".
"""


def keys(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADERS = ["tumble/tumble.hpp", "tumble/io/save.hpp", "common/additions.hpp"]

# What is not generated, and why.
EXEMPT = {
    "errors are named in C and thrown elsewhere": keys("""
        Error Result Misuse Shape::error BasicWorld::error_handler BasicWorld::set_error_handler
        WorldOptions::on_error CollisionWorldOptions::on_error"""),
    "the language has it": keys("List OptionalVector Vec::all"),
    "common/additions.hpp has it in another form": keys("Drawer SvgDrawer debug_draw BasicWorld::cast_rays"),
    "it is written by hand": keys("Handle Allocator set_allocator JobSystem"),
}
ONLY_IN_C = keys("WorldOptions::jobs dot cross length length_squared normalized")
# Python has these as NumPy arrays.
ARRAYS = keys("poses moved_poses cast_rays contact_events sensor_events sleep_events joint_break_events")

WORLDS = ("BasicWorld", "World", "CollisionWorld")
# Values that live in the engine's heap for as long as they are held.
OWNED = keys("Shape Snapshot Ragdoll SceneFile Scene")
# Structs that will never gain a field. They are passed by value, and laid out alike in C and C#.
PLAIN = keys("""Vec Position Rotation Pose LocalPose Bounds Tensor Color JointLimits MassProperties Wrench ContactPoint
    PenetrationPoint CellBox HeightRegion ScreenPoint BodyPose""")
ARRAY_NAMES = {("uint32_t", 2): "Edge", ("uint32_t", 3): "Triangle"}

CONSTRUCTORS = keys("create_world create_collision_world create_snapshot create_scene")
# Any other function whose first parameter is a world, a handle or an owned value becomes a method of that.
STAY_FREE = keys("load_world load_collision_world")
RENAMED = {"shapes_of": "shapes", "soft_body_of": "soft_body", "liquid_of": "liquid"}

# C has no overloads. These end the names of those that would clash, in the order of the headers.
OVERLOADS = {
    **{f"Body::apply_{what}": ("", "_at") for what in ("force", "local_force", "impulse", "local_impulse")},
    "World::step": ("", "_by"),
    "World::snapshot": ("", "_into"),
    "CollisionWorld::snapshot": ("", "_into"),
    "Scene::unload": ("", "_from_collision_world"),
    "cast_ray": ("", "_at_box"),
    "overlaps": ("_point", ""),
    "separation": ("_from_point", ""),
    "predict_trajectory": ("", "_of_body"),
    "load_world": ("", "_from_path"),
    "cross": ("", "_spin"),
}

# These may be called on a handle that is null or stale.
LENIENT = keys("Listener::remove")
# Readers that do enough work, or give so much, that they stay methods. The others become properties.
STAY_METHODS = r"\w*options|stats|hash|snapshot|events|\w+_energy|momentum"
# Python's other threads run meanwhile.
LONG_CALLS = keys("World::step World::advance CollisionWorld::step Shape::decomposed")

# Phrases of the headers' comments that would mislead here, and what takes their place.
REWORDINGS = {
    r"adds nothing and gives (a null handle|no ragdoll)": "adds nothing and fails",
    r"An unknown name is reported and gives 0": "An unknown name is an error",
    r", as in `from_bytes<2>\(bytes\)`": "",
    r"; nor has a shape with an error| It is 0 for a shape that cannot be used\.": "",
    r" ?A simple shape with a bad size.*": "",
    r" ?Handles stay valid when it is moved.*": "",
    r" A program that uses only this links no dynamics\.": "",
}
