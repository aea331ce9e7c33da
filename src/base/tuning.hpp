// The tuned figures of the engine: each with its unit and its reason and, where that was tried, what happens at half
// and at double. Tolerances that only absorb rounding stand where they are used.
#pragma once

#include "math/dimension.hpp"

namespace tumble::core::TUMBLE_DIM::tuning {

// Finding contacts.

/// A collider makes contacts within this share of its radius before it touches, but within these metres.
inline constexpr float margin_share = 0.2f, least_margin = 0.002f, most_margin = 0.02f;
/// Fat bounds reach so many steps ahead and so many margins around. More means fewer searches and more pairs.
inline constexpr float fat_steps = 2, fat_margins = 2;
/// They are renewed once past speed has left them too large by this share of the collider's radius.
inline constexpr float fat_excess = 0.25f;
/// In slops: how exactly a time of impact and a manifold's depth are found, and the sideways motion of a head-on hit.
inline constexpr float arrival_tolerance = 0.02f, head_on_drift = 0.1f;
/// The share of the thinner part's thickness that a graze may cut off it.
inline constexpr float graze_share = 0.25f;
/// In slops: points this near the deepest count as deepest, and points this near each other as one.
inline constexpr float deepest_band = 0.1f, least_point_spacing = 0.2f;
/// The least cosine between a face and the normal for the face to be clipped against.
inline constexpr float least_face_alignment = 0.1f;
/// Manifolds whose normals are within about two degrees are merged.
inline constexpr float merged_normal = 0.9994f;
/// Cosines between an old normal and a new: above the first it is the same contact, and above the second its impulses
/// still warm-start the solver.
inline constexpr float matching_normal = 0.99f, warm_normal = 0.7f;

// Fast motion.

/// Radians in a step. A normal that is this far out costs a bounce 1% of its speed.
inline constexpr float max_straight_turn = 0.14f;
/// Radians. Below this, the arc of what a body carries lies within 0.1% of its radius of the chord.
inline constexpr float least_carrying_turn = 0.09f;
/// Radians. Two whole turns show every side of a body, and more would only take longer to search.
inline constexpr float longest_short_turn = 2.5f, longest_turn = 4 * pi;
/// The leniency of the sweep for a jointed body, which cannot be put back alone without opening its joints.
inline constexpr float jointed_leniency = 0.6f;
/// In slops: impacts that are this near count as coming together.
inline constexpr float impact_slack = 0.2f;
/// Metres a second, beyond what gravity adds in a step, below which a contact only rests and breaks nothing.
inline constexpr float least_breaking_speed = 0.1f;

// Soft constraints. Warm-started Gauss-Seidel makes a constraint a spring of about 2 m / h² on its bodies' own mass,
// and a softness that promises more than that is unstable. A period of 4.4 substeps is that bound.

/// Substeps in a swing of a soft constraint. At half, piles jitter; at double they sink four times as far.
inline constexpr float soft_period = 6;
/// The same bound for a spring that the user asks for, in m / h². It has no relax pass. At double, loads bounce on it.
inline constexpr float stiffest_spring = 0.6f;
/// Damping ratios. At half, overlaps end twice as fast and stacks ring for longer; at double the reverse.
inline constexpr float contact_damping = 10, loop_damping = 2;
/// The share of an error that a second takes away, however stiff the constraint has become: else what gave while it was
/// soft would be a spring wound up. At double, a heavy load hops out of an overlap of 3 cm; at half, overlaps linger.
inline constexpr float contact_recovery = 9, anchored_recovery = 15, loop_recovery = 25;
/// A loop's falls to this as its effort rises, since a linkage near its dead point gears up the speed that mends it.
inline constexpr float least_loop_recovery = 5;
/// Metres a second at which an overlap ends. At double, bodies that are made inside each other seem to burst.
inline constexpr float max_push_speed = 3;
/// Metres within which points count as touching alike. At half, the centre of friction flickers on uneven ground.
inline constexpr float slop = 0.005f;
/// An impact crosses at least this many touching bodies in a substep, and the rest of it waits for the next.
inline constexpr int max_bounce_rounds = 8;
/// Impacts that come together are solved to this share of their speeds, in at most so many passes. At half the passes,
/// a table that lands flat on its legs starts to turn.
inline constexpr float rebound_tolerance = 1e-4f;
inline constexpr int max_rebound_passes = 16;

// Steps of changing length.

/// A shorter step takes its stiffness from the last length, less this many times its own. At half, stiffness lags twice
/// as long behind a faster rate; at double, two steps of a third the length lose a third of the stored loads.
inline constexpr float step_fading = 0.5f;
/// The most that stored impulses grow for a longer step. What ended an impact is not a force, and this bounds the harm
/// of taking it for one. At 1, a stack sags whenever the frame rate drops.
inline constexpr float max_warm_scale = 2;

// Joints.

/// A rigid row's compliance, as a share of its bodies' response. It must outweigh rounding, which at a tenth of this
/// it does not. It bounds the mass ratio that one solve is exact for.
inline constexpr float rigid_compliance = 4e-6f;
/// The share of a tree joint's error that one of the world's substeps takes away. It does not grow with an island's
/// effort, which would wind up joints that contradict each other. At double, a teleported chain thrashes.
inline constexpr float joint_recovery = 0.4f;
/// The share of its last impulse that a lock forgets, which bounds the forces among joints that contradict each other.
/// Below half of `joint_recovery`, extreme mass ratios ring.
inline constexpr float lock_leak = 0.25f;
/// The same for a motor that holds. Nothing mends what it lets slip, so it is small: the creep goes with it.
inline constexpr float motor_leak = 0.015f;
/// Radians a second of a servo's critically damped approach. At double, a long arm whips.
inline constexpr float servo_frequency = 60;
/// The damping of a link under tension T with an arm r is this times T r h. Below a half the zigzag of a taut chain
/// grows; at double a swing loses twice as much.
inline constexpr float steadying = 0.75f;
/// A wrong guess at which motors and limits hold is solved again at once if it is off by more than this many radians a
/// second, or metres a second. Otherwise the next substep mends it. At half, ragdolls cost a tenth more.
inline constexpr float turning_miss = 0.5f, linear_miss = 0.05f;
/// In so many solves of a substep, rows may let go as well as take hold. Later they only take hold, which cannot cycle.
inline constexpr int free_rounds = 3;
/// And after so many the answer stands. For the first half of them, a joint may still give way at its maximum force.
inline constexpr int max_rounds = 16;

/// The square of the cosine between a joint's force and its slip, above which the slip counts as straight.
inline constexpr float straight_slip = 0.9998f;

/// Two anchored trees become one if at most this many joints lie between them. At half, a ladder's middle is soft; at
/// double, narrow nets lose their threads.
inline constexpr size_t longest_rigid_seam = 4;

// The direct solve.

/// A row damps like this many times its cluster's mass. At double it is as stiff as soft rows can be on that mass.
inline constexpr double direct_weight = 20;
/// The share of the tolerance that a row may give under the last step's load. Double shows in the tallest stacks.
inline constexpr double direct_give = 1.0 / 8;
/// The budget of one solve, and of a step's solves in the mean. What is left over waits for the next.
inline constexpr int max_newton_steps = 16, mean_newton_steps = 4;
/// Passes of Gauss-Seidel after a solve that ran out of steps. At half, crushed bodies leave a heap faster.
inline constexpr int mending_sweeps = 8;

/// A linkage goes back to soft loops once they would have given less than this share of the tolerance for so many long
/// intervals. At double, the loops of a cart ring as they take over.
inline constexpr float linkage_release = 0.1f;
inline constexpr uint8_t linkage_reviews = 4;
/// In a substep a linkage's rows may add the energy that it has at so many metres a second, which lifts a heavy load
/// back from where it has sagged to. At a tenth, the load stays down.
inline constexpr double linkage_mending_speed = 0.1;

// Effort.

/// Metres. The tolerance is a share of a body's thickness, or of this if that is more: a gap shows at any size.
inline constexpr float largest_length_scale = 0.2f;
/// For a jointed body it is this many thicknesses, up to so many metres, since nothing gives between it and the next
/// contact. At half, a heap of ragdolls takes half as long again.
inline constexpr float jointed_thickness = 4, jointed_length_scale = 0.4f;
/// A joint's tolerance over a contact's, since a chain adds up the give of its links.
inline constexpr float joint_tolerance = 0.25f;
/// Metres at which a joint's angle counts as a distance.
inline constexpr float joint_lever_arm = 0.5f;
/// How many tolerances an impact may give while it lasts. At half, a ragdoll's every fall takes more substeps.
inline constexpr float impact_tolerance = 8;
/// The give times the slenderness at which a stack is still safe, over the default tolerance. It buckles at 1.2 under a
/// load on top, and at 2.6 under its own weight.
inline constexpr float buckling_ratio = 0.8f / 0.02f;
/// A body hands on half of a tilt if the share of its load that comes from aside is half of one over this. At half, a
/// heap of boxes takes more substeps; at double, columns that lean on each other take too few.
inline constexpr float bracing = 10;
/// Steps between the reviews that may lower an island's effort. The second is for an island that is lean or calm,
/// and for measuring slenderness. At double, ragdolls pay for each fall half as long again.
inline constexpr uint64_t review_interval = 4, long_interval = 16;
/// An island is calm after so many reviews in a row have changed nothing.
inline constexpr uint8_t restless_reviews = 3;
/// Soft contacts throw a heavy body back from a light one with a restitution of about one less this over the root of
/// their mass ratio. A rebound of more than so many metres a second is worth a direct solve.
inline constexpr float ringing_damping = 3, least_ringing = 0.1f;
/// A new island's loads are foreseen this many times over, for contacts off a body's centre and for the shock of a load
/// that comes all at once. At half, books on the point of tipping fall.
/// An island of less work than the second figure can afford more caution.
inline constexpr float foresight = 4, cautious_work = 100;
/// A load of this many times all that its island could exert is a jam, and is left alone for so many long intervals. A
/// few bodies can form a wedge, which adds the second figure over their work. At half, a flat arch could pass for a
/// jam.
inline constexpr float jam_load = 4, wedge_load = 2000;
inline constexpr uint8_t jam_reviews = 32;
/// After direct solves have run out of steps, they are priced so for this many long intervals. At half, they are
/// retried sooner.
inline constexpr uint8_t wary_reviews = 16;
/// A direct solve must be worth this many levels, since trimming the worst of many alike would spend the whole budget
/// and show nothing. At half, large piles pay a tenth more.
inline constexpr int direct_benefit = 4;
/// How many tolerances the most pinched body of an island may give, with joints and without. At half, a heap of
/// ragdolls takes twice as long, and a heap of boxes a third longer.
inline constexpr float jointed_pinch = 6, loose_pinch = 2;
/// A plan aims this far below the tolerance, so that small changes of load call for no new one.
inline constexpr float plan_margin = 1.15f;
/// A new plan must cost at most this share of the present one to replace it while that is within the tolerance.
inline constexpr float worthwhile_saving = 0.9f;
/// An island steps down once the levels that it could have spared add up to this over its reviews. At half, a cart on
/// light wheels is rocked by its own changes of stiffness.
inline constexpr int patience = 12;
/// An island is solved again at once if it gave this many times too much, up to `max_reruns` times in a step.
inline constexpr float rerun_error = 2;
inline constexpr int max_reruns = 2;
/// And so many times for hits that its contacts had missed. At half, a ball that is struck into a corner loses time.
inline constexpr int max_sweep_solves = 3;
/// After those, a body goes on alone for so many flights. At half, a coin that is thrown hard hangs for a step.
inline constexpr int max_rattles = 32;

// The budget, in units of work: a body or a constraint in the wide kernels at the world's substeps.

/// The smallest island may do this many times its plain work, and one of `budget_knee` units half as many.
inline constexpr float budget_factor = 63, budget_knee = 560;
/// Any island may add this share of its plain work.
inline constexpr float budget_share = 0.02f;
/// And this much on direct solves, which is what one crushed body and its neighbours take.
inline constexpr float direct_allowance = 800;
/// The work of a contact that is solved directly, and that of the emptiest batches.
inline constexpr float direct_work = 50, least_work = 32, batch_work = 12;
/// The work of a joint that is solved directly, and of a body for each square of the bodies that its row spans.
inline constexpr float link_work = 12, fill_work = dim == 2 ? 0.3f : 0.9f;
/// So many direct contacts cost half as much again, and very many twice as much.
inline constexpr uint32_t few_contacts = 32;

// Characters and vehicles.

/// Metres a second squared: the most load that one puts on a dynamic body, for each unit of that body's mass.
inline constexpr float bearable_acceleration = 500;
/// A shove between characters fades within so many seconds, and has this share to one side. Above 1 that would add
/// energy.
inline constexpr float shove_time = 0.3f, sidestep = 0.8f;
/// Passes over a vehicle's tyres in a step.
inline constexpr int tyre_iterations = 12;
/// A wheel's inertia, as a fraction of that of its share of the chassis at its rim.
inline constexpr float wheel_inertia = 0.02f, track_inertia = 0.06f;
/// The most steps of Newton's method for a clutch or a differential in each of those passes.
inline constexpr int coupling_steps = 6;
/// Metres a second squared: the most force of each track against the other, for each unit of mass. Skidding round on
/// the spot takes about half of it.
inline constexpr float track_steering = 8;
/// The share of what a motorcycle's lean lacks that a second makes up.
inline constexpr float lean_rate = 6;
/// The sine of a tilt within which a ball stands in for a wheel. Its height is then out by 0.02% of its radius.
inline constexpr float level_camber = 0.02f;
/// A tyre's side force for each unit of load and of slip. The rear is stiffer, so that a car is stable at any speed.
inline constexpr float steered_side_stiffness = 14, fixed_side_stiffness = 22;
/// The cosine of the steepest face that a wheel rolls up.
inline constexpr float steepest_ground = 0.25f;
/// The part of an overlap or a creep that one step takes back.
inline constexpr float tyre_recovery = 0.2f;
/// Metres a second below which a tyre holds its place on the ground.
inline constexpr float parking_speed = 0.2f;
/// With assists, the lock is held to what corners at so many metres a second squared, plus so many radians.
inline constexpr float cornering_acceleration = 10, spare_lock = 0.03f;
/// With assists, cornering leaves at least these shares of a tyre's grip, and the engine uses this share of what is
/// left.
inline constexpr float steered_spare_grip = 0.6f, fixed_spare_grip = 0.3f, traction_share = 0.95f;

}  // namespace tumble::core::TUMBLE_DIM::tuning
