// Where the package departs from a plain mirror of the C++ headers. All that is not named here is bound as it stands.
//
// A key is a C++ name: "Stats", "Body::set_mass", "cast_ray". A set of keys is written as one text.

const keys = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
const members = (owner: string, names: string): string => names.replace(/\w+/g, `${owner}::$&`);

/** The headers that are bound. */
export const headers = ["tumble/tumble.hpp", "tumble/io/save.hpp", "additions.hpp"];

/** What the package lacks, and why. */
export const exempt: Readonly<Record<string, ReadonlySet<string>>> = {
  "it runs on one thread, with one instruction set": keys(`
    JobSystem Simd is_supported to_string ${members("WorldOptions", "threads jobs simd")} CollisionWorldOptions::simd`),
  "it has its own heap": keys("Allocator set_allocator"),
  "it has no file system": keys("SceneFile::read save_scene read_obj"),
  "errors are thrown": keys(`
    Error Result Misuse ErrorHandler Shape::error ${members("BasicWorld", "error_handler set_error_handler")}
    WorldOptions::on_error CollisionWorldOptions::on_error`),
  "the language has it": keys(`
    List OptionalVector pi infinity Vec::all ContactEvent::point_count Penetration::point_count`),
};

/** What is written by hand in src/ or native/additions.hpp, and not generated from its declaration. */
export const byHand = keys(`
  Handle Vec Position Rotation Pose LocalPose Drawer SvgDrawer LoadedWorld LoadedCollisionWorld
  dot cross length length_squared normalized inverse
  debug_draw load_world load_collision_world add_scene BasicWorld::cast_rays`);

/** Calls and types that only the code in src/ uses. */
export const hidden = keys(`
  Native Opened DrawCalls Listener StepListenOptions
  body_break_count ${members("World", "snapshot restore stats")} ${members("CollisionWorld", "snapshot restore")}
  new_world new_collision_world write_moved_poses draw_through open_world open_collision_world add_scene_with_files`);

/** Each module of generated TypeScript, with the headers and the names that go there. The rest go to "collision". */
export const modules: Readonly<Record<string, ReadonlySet<string>>> = {
  vehicles: keys(`vehicle.hpp ${members("World", "add_vehicle vehicle vehicles")}`),
  ragdolls: keys(`ragdoll.hpp ${members("World", "add_ragdoll find_ragdoll")}`),
  addons: keys(`
    character.hpp force.hpp joint.hpp ${members("World", "add_joint joint joints add_force force forces explode")}
    ${members("World", "add_character character character_of characters")}`),
  dynamics: keys("World WorldOptions Stats Stage Hooks new_world write_moved_poses body_break_count"),
  destruction: keys("destruction.hpp"),
  soft: keys("soft.hpp"),
  liquid: keys("liquid.hpp"),
  ballistics: keys("ballistics.hpp"),
  portable: keys("portable.hpp"),
  draw: keys("debug_draw.hpp DrawCalls draw_through draw_svg"),
  scene: keys("scene.hpp save.hpp Opened open_world open_collision_world add_scene_with_files scene_of"),
};

/** Calls of the part "queries" that only a program without dynamics needs it for. */
export const alsoInMain = keys(members("BasicWorld", "cast_ray_all cast_ray_each cast_shape cast_shape_all"));

/** The calls of a body that work without dynamics. All its others are in the part "dynamics". */
const bodyAsFrame = `valid remove add_collider colliders name set_name user_data set_user_data type set_type enabled
  set_enabled pose set_pose position set_position rotation set_rotation bounds world_point local_point world_vector
  local_vector velocity angular_velocity awake options interpolated_pose`;

/** The calls, or whole classes, whose code lies in another WebAssembly part than that of their module. */
export const elsewhere: Readonly<Record<string, ReadonlySet<string>>> = {
  collision: keys(members("Body", bodyAsFrame)),
  dynamics: keys(`
    ${members("BasicWorld", "set_material materials set_material_pair material_pairs")}
    ${members("Collider", "mass set_mass")}
    ${members("Collider", "density set_density friction set_friction restitution set_restitution mass_properties")}
    ${members("Collider", "rolling_resistance set_rolling_resistance material set_material")}
    ${members("Collider", "surface_velocity set_surface_velocity hooks set_hooks")}
    Body`),
  joints: keys(`Joint ${members("World", "add_joint joint joints")}`),
  characters: keys(`Character ${members("World", "add_character character character_of characters")}`),
  vehicles: keys(`Vehicle ${members("World", "add_vehicle vehicle vehicles")}`),
  ragdolls: keys(`Ragdoll ${members("World", "add_ragdoll find_ragdoll")}`),
  destruction: keys("Body::set_break_impulse"),
  drivetrain: new Set(),
  paths: new Set(),
  wind: new Set(),
  forces: keys(`Force ${members("World", "add_force force forces explode")}`),
  snapshots: keys(`Snapshot ${members("World", "snapshot restore")} ${members("CollisionWorld", "snapshot restore")}`),
  shapes: keys(
    members(
      "Shape",
      `segment chain mesh heightfield hollow_box compound scaled with_heights with_holes points holes edges triangles parts
      heights chain_options mesh_options heightfield_options polygon_options`,
    ),
  ),
  queries: keys(`
    cast_rays cast_ray cast_shape overlaps separation penetrations
    ${[...alsoInMain].join(" ")} ${members("BasicWorld", "nearest penetrations separation")}`),
  decompose: keys("Shape::polygon Shape::decomposed"),
};

/** Options whose code a step would miss, with the part that has it and the test of a value that needs it. */
export const gated: Readonly<Record<string, readonly [part: string, test: string]>> = {
  "BodyOptions::break_impulse": ["destruction", "value !== Infinity"],
  "VehicleOptions::engine": ["drivetrain", "value"],
  "VehicleOptions::type": ["drivetrain", 'value !== "car"'],
  "VehicleOptions::axle_bias": ["drivetrain", "value !== 1"],
  "VehicleOptions::center_bias": ["drivetrain", "value !== 1"],
  "JointOptions::type": ["paths", 'value === "path"'],
  "ForceOptions::type": ["wind", 'value === "wind"'],
  "Explosion::impulse_per_area": ["wind", "value"],
};

/** The parts that a program without dynamics has no use for. */
export const needDynamics = [
  ...keys("dynamics joints characters vehicles ragdolls destruction drivetrain paths wind forces ballistics"),
  ...keys("soft liquid"),
];

/** Handles, in the order of their kinds in src/world/handle.ts. */
export const handles = ["Listener", "Body", "Collider", "Joint", "Character", "Vehicle", "SoftBody", "Liquid", "Force"];
export const worlds = ["BasicWorld", "CollisionWorld", "World"];
/** Values that live in the heap until the garbage collector takes their wrappers. */
export const owned = ["Shape", "Ragdoll", "Snapshot", "SceneFile", "Scene"];

/** The class in src/ that a generated class extends, where it is not the usual one for its kind. */
export const bases: Readonly<Record<string, string>> = {
  Body: 'Handle<BodyEvents, UserDataOf<"body">>',
  Collider: 'Handle<BodyEvents, UserDataOf<"collider">>',
  Character: 'Handle<BodyEvents, UserDataOf<"body">>',
  SoftBody: 'Handle<BodyEvents, UserDataOf<"body">>',
  Liquid: 'Handle<BodyEvents, UserDataOf<"body">>',
  Joint: 'Handle<JointEvents, UserDataOf<"joint">>',
  Vehicle: 'Handle<unknown, UserDataOf<"vehicle">>',
  Force: 'Handle<unknown, UserDataOf<"force">>',
  BasicWorld: "WorldCore",
};

export const only3d = keys("DecomposeOptions ScreenPoint rotation_from_axis_angle parse_obj");

/** Readers that do enough work, or give so much, that they stay methods. The others become properties. */
export const stayMethods = /^(\w*options|stats|hash|snapshot|\w+_energy|momentum)$/;
export const stayMethodKeys = keys("BasicWorld::events step_events");

/** Properties that also get a method which fills an object of the caller's, and so makes no garbage. */
export const fillable =
  /^(Body|Character|Collider)::(pose|interpolated_pose|position|rotation|velocity|angular_velocity|bounds)$/;
/** Properties that have a shorter way, in the order of `Glance` in native/reads.cpp. */
export const glanced = [
  ...keys(members("Body", "position rotation pose velocity angular_velocity interpolated_pose awake mass")),
];

/** Methods that get such a method for the first field of their result. */
export const firstFieldFillable = keys("Vehicle::wheel");

/** Calls after which `Sync` looks for bodies and wheels that are gone. */
export const removing = keys(`
  slice shatter Ragdoll::remove Body::remove Character::remove SoftBody::remove Liquid::remove Vehicle::remove Vehicle::set_options Scene::unload Scene::apply_actions`);

/** Calls whose new bodies take the `userData` of what they are made from, and the function in src/ that sees to it. */
export const inheriting: Readonly<Record<string, string>> = {
  slice: "inheritPieces",
  shatter: "inheritPieces",
  "Terrain::dig": "inheritLoose",
  "Terrain::build": "inheritLoose",
  "Terrain::set_cells": "inheritLoose",
  "World::add_ragdoll": "tagBodies",
};

/** Calls whose vectors are read where they lie in the engine's memory. */
export const lending = keys(`${members("SoftBody", "vertices normals")} ${members("Liquid", "vertices colors")}`);

/** Makers of small shapes, which give the same object again for the same arguments. */
export const remembered = keys(members("Shape", "ball box capsule cylinder cone particle plane"));

/** Fields that have no useful default. */
export const required = keys(`
  Bounds Tensor ContactSettings ${members("Ray", "origin direction")} ${members("ShapeCast", "shape direction")}
  ShapePart::shape JointOptions::b VehicleOptions::chassis ${members("Color", "r g b")} DrawCalls::segment
  ${members("ScreenPoint", "x y")} ${members("Explosion", "position radius")}
  RagdollOptions::bones GridOptions::columns GridOptions::rows ${members("AimOptions", "from to")}`);

/** Counts, which are numbers. Any other 64 bits are a bigint. */
export const counts = /^(step|step_count)$/;

/** `userData` is any JavaScript value, so the engine's own 64 bits go by another name. */
export const renamed: Readonly<Record<string, string>> = { user_data: "userBits", set_user_data: "setUserBits" };

/** Doc comments for what behaves otherwise than in C++. */
export const docs: Readonly<Record<string, string>> = {
  Shape: "Geometry in its own frame, which any number of colliders and worlds can share. It is never freed by hand.",
  World: "A simulated world.",
  CollisionWorld: "A world without dynamics.",
  "Vehicle::set_controls":
    "Replaces all that the driver does, so what is left out becomes 0. It wakes the chassis if that is new.",
  "SoftBody::vertices":
    "The coordinates of the vertices to draw, from `origin`, interpolated as poses are. They lie in the engine's memory, so copy or upload them before the next call on the engine.",
  "Liquid::vertices":
    "The coordinates of the particles to draw, from `origin`, interpolated as poses are. They lie in the engine's memory, so copy or upload them before the next call on the engine.",
  "BasicWorld::layer": "The category bit of a layer. An unknown name throws.",
  "SceneFile::parse":
    "Parses text as if it lay at `path`, which names it in errors and leads to the files it mentions.",
};

/** Phrases of the headers' comments that would mislead here, and what takes their place. */
export const rewordings: readonly (readonly [RegExp, string])[] = [
  [/it adds nothing and gives a null handle/g, "it adds nothing and throws"],
  [/a null handle/g, "null"],
  [/with none\b/g, "with null"],
  [/`infinity`/g, "`Infinity`"],
  [/^The first `pointCount` are in use/, "Its corners"],
  [/,? (with|and) `simd` the set in use/, ""],
  [/, as in `fromBytes<2>\(bytes\)`/, ""],
  [/ Copies share the data\./, ""],
  [/, but equal to its copies/, ""],
  [/, on the thread that steps| on the caller's thread,/, ""],
  [/; nor has a shape with an error/, ""],
  [/ It is 0 for a shape that cannot be used\./, ""],
  [/gives no ragdoll/, "throws"],
  [/, or none(?=\. It goes by|\.$)/, ", or null"],
  [/Nothing if they/, "Null if they"],
  [/Draw it at `chassis[^`]*`/, "`Sync.followWheel` draws it"],
];
