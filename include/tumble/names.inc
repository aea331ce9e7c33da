// The short names of tumble::d2 and tumble::d3. Each of them includes this after it has defined `dimensions`.

using namespace ::tumble;

using Angular = nd::Angular<dimensions>;
using Bounds = nd::Bounds<dimensions>;
using Inertia = nd::Inertia<dimensions>;
using LocalPose = nd::LocalPose<dimensions>;
using MassProperties = nd::MassProperties<dimensions>;
using Pose = nd::Pose<dimensions>;
using Position = nd::Position<dimensions>;
using Rotation = nd::Rotation<dimensions>;
using Vec = nd::Vec<dimensions>;

using Shape = nd::Shape<dimensions>;
using ShapePart = nd::ShapePart<dimensions>;

using Body = nd::Body<dimensions>;
using BodyOptions = nd::BodyOptions<dimensions>;
using Collider = nd::Collider<dimensions>;
using ColliderOptions = nd::ColliderOptions<dimensions>;
using MaterialPair = nd::MaterialPair<dimensions>;

using Joint = nd::Joint<dimensions>;
using JointOptions = nd::JointOptions<dimensions>;

using ColliderPenetration = nd::ColliderPenetration<dimensions>;
using ColliderSeparation = nd::ColliderSeparation<dimensions>;
using Hit = nd::Hit<dimensions>;
using Penetration = nd::Penetration<dimensions>;
using QueryFilter = nd::QueryFilter<dimensions>;
using Ray = nd::Ray<dimensions>;
using Separation = nd::Separation<dimensions>;
using ShapeCast = nd::ShapeCast<dimensions>;
using ShapeHit = nd::ShapeHit<dimensions>;

using Character = nd::Character<dimensions>;
using CharacterHit = nd::CharacterHit<dimensions>;
using CharacterOptions = nd::CharacterOptions<dimensions>;

using Vehicle = nd::Vehicle<dimensions>;
using VehicleOptions = nd::VehicleOptions<dimensions>;
using WheelOptions = nd::WheelOptions<dimensions>;
using WheelState = nd::WheelState<dimensions>;

using RagdollBone = nd::RagdollBone<dimensions>;
using Ragdoll = nd::Ragdoll<dimensions>;
using RagdollOptions = nd::RagdollOptions<dimensions>;
using RagdollTarget = nd::RagdollTarget<dimensions>;

using SoftBody = nd::SoftBody<dimensions>;
using SoftBodyOptions = nd::SoftBodyOptions<dimensions>;
using SoftPin = nd::SoftPin<dimensions>;

using Liquid = nd::Liquid<dimensions>;
using LiquidFill = nd::LiquidFill<dimensions>;
using LiquidOptions = nd::LiquidOptions<dimensions>;
using LiquidSample = nd::LiquidSample<dimensions>;
using LiquidSurface = nd::LiquidSurface<dimensions>;
using Nozzle = nd::Nozzle<dimensions>;

using GridOptions = nd::GridOptions<dimensions>;
using Terrain = nd::Terrain<dimensions>;
using TerrainChange = nd::TerrainChange<dimensions>;

using Explosion = nd::Explosion<dimensions>;
using Force = nd::Force<dimensions>;
using ForceOptions = nd::ForceOptions<dimensions>;
using Wrench = nd::Wrench<dimensions>;

using AimOptions = nd::AimOptions<dimensions>;
using Trajectory = nd::Trajectory<dimensions>;
using TrajectoryOptions = nd::TrajectoryOptions<dimensions>;
using Launch = nd::Launch<dimensions>;
using Projectile = nd::Projectile<dimensions>;

using Drawer = nd::Drawer<dimensions>;
using DrawOptions = nd::DrawOptions<dimensions>;
using SvgDrawer = nd::SvgDrawer<dimensions>;
using SvgOptions = nd::SvgOptions<dimensions>;
using Tessellation = nd::Tessellation<dimensions>;

using BodyBreakListener = nd::BodyBreakListener<dimensions>;
using ContactListener = nd::ContactListener<dimensions>;
using JointBreakListener = nd::JointBreakListener<dimensions>;
using SensorListener = nd::SensorListener<dimensions>;
using SleepListener = nd::SleepListener<dimensions>;

using BodyBreakEvent = nd::BodyBreakEvent<dimensions>;
using ContactEvent = nd::ContactEvent<dimensions>;
using ContactPoint = nd::ContactPoint<dimensions>;
using ContactSettings = nd::ContactSettings<dimensions>;
using Events = nd::Events<dimensions>;
using Hooks = nd::Hooks<dimensions>;
using JointBreakEvent = nd::JointBreakEvent<dimensions>;
using Listener = nd::Listener<dimensions>;
using ListenOptions = nd::ListenOptions<dimensions>;
using PairEvent = nd::PairEvent<dimensions>;
using Piece = nd::Piece<dimensions>;
using SensorEvent = nd::SensorEvent<dimensions>;
using SleepEvent = nd::SleepEvent<dimensions>;

using BasicWorld = nd::BasicWorld<dimensions>;
using CollisionWorld = nd::CollisionWorld<dimensions>;
using PortableOptions = nd::PortableOptions<dimensions>;
using Snapshot = nd::Snapshot<dimensions>;
using World = nd::World<dimensions>;
using WorldOptions = nd::WorldOptions<dimensions>;

/// Reads the portable form of a snapshot of this dimension, which its arguments alone would not tell.
inline Result<Snapshot> from_bytes(std::span<const uint8_t> bytes, const PortableOptions& options = {}) {
  return nd::from_bytes(bytes, options);
}
