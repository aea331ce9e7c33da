#pragma once

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM::tuning {

// The models of soft bodies.

/// Vertices on a cloth's border are one if they are within this share of their longest edges of each other.
inline constexpr float weld_share = 1e-3f;
/// The least mass of a cloth's particle, over the mean. A sliver's corner would otherwise be thrown about.
inline constexpr float least_mass_share = 0.1f;
/// A triangle that stands off an edge by less than this share of its size has no angle about it.
inline constexpr float sliver_height = 0.03f;
/// The surface leaves a solid's cell at least this share of its volume.
inline constexpr float least_cell = 0.15f;
/// A cell whose mean inverse metric is more than this times the usual gets more mass for it.
inline constexpr float squeezed_cell = 1.3f;
/// A solid's facets lie this share of a cell inside its surface, and are that thick, so that contacts have a side.
inline constexpr float inset_share = 0.08f;
/// The cosine between two facets, below which their edge is tested against other edges.
inline constexpr float sharp_edge = 0.85f;

// The substeps of soft bodies.

/// A cloth that does not stretch may give by this share of the world's tolerance, and an elastic one by this share of
/// that beyond its own stretch.
inline constexpr float stretch_tolerance = 0.3f, elastic_tolerance = 0.08f;
/// A soft body may add so many substeps to a step, and so many substeps of one particle, but no more than the third.
inline constexpr float soft_budget_share = 24, soft_allowance = 150'000, most_soft_substeps = 508;
/// Its substeps get shorter by at most this factor at a time.
inline constexpr float soft_rise = 2;
/// What had stretched by then is taken in over so many seconds. Sooner would fling a load.
inline constexpr float slack_time = 0.1f;
/// Under a load that does work, so it takes in only this share of its length in that time.
inline constexpr float laden_intake = 0.003f;
/// In that time, a cloth that should not stretch gives by this share more. It loses a third of its energy in a bounce.
inline constexpr float creep = 0.5f;
/// Beyond its budget it takes on at most this share of its load's mass, and so many times its own.
inline constexpr float heft_share = 0.02f, most_heft = 1e6f;
/// A body that yields comes at most this share of an edge into a cloth in a substep.
inline constexpr float impact_stride = 0.25f;
/// A load may press contacts in by this share of their thickness.
inline constexpr float soft_overlap = 0.2f;
/// They get longer once this share of them would do, by so many times in a second.
inline constexpr float soft_spare = 0.7f, soft_easing = 2;
/// A cell's force is that of its shape this share of a substep ahead, which damps what is too fine to see. It is stable
/// while the square of ω h is below 4 / (1 + 2 lookahead), and is softened beyond the second figure.
inline constexpr float lookahead = 0.25f, stiffest_cell = 2.4f;
/// A solid takes this many times the substeps that it needs, so that a squeeze softens none of its cells.
inline constexpr float cell_headroom = 1.1f;
/// Below this share of its volume a cell's pressure grows no faster, and beyond it an inverted cell comes back.
inline constexpr float crushed_volume = 0.3f;
/// A dent leaves the mean of a cell's inverse metric, to the power of the dimension, within this times its determinant.
inline constexpr float flattest_dent = 30;
/// An edge of a cloth gives by this share under the load that would buckle it, and is stiff beyond the second.
inline constexpr float buckling_strain = 0.02f, most_squeeze = 0.2f;
/// Pressure moves a particle by at most this share of an edge in a substep. It falls once a cloth holds more than a
/// ball of so many times its area, or an elastic one could grow for ever.
inline constexpr float pressure_stride = 0.005f, burst_area = 4;

/// It is idle while no particle has so many times the speed of sleep, if their mean has only this share of that.
inline constexpr float most_trembling = 4, trembling_share = 0.2f;
/// In m/s²: how the friction among its threads slows a cloth's motion within itself.
inline constexpr float thread_friction = 0.15f;

// Their contacts.

/// Contacts are sought this share of an edge ahead, and at least so many metres. They are sought again once anything
/// has left its foreseen path by the third share of that, or has turned by so many radians.
inline constexpr float soft_margin = 0.3f, least_soft_margin = 0.015f, soft_stray = 0.7f, soft_turn = 0.25f;
/// A search between two bodies, or within one, ends after so many pairs for each particle. Only what has been crushed
/// to a speck or blown apart has as many, and it would have the square of their count.
inline constexpr int soft_search_effort = 200;
/// Within one body, the margin is at most this share of the distance at rest.
inline constexpr float self_margin = 0.3f;
/// While soft contacts move things by this share of their thickness, all are solved again, at most so many times.
inline constexpr float soft_crowding = 0.3f;
inline constexpr int crowded_passes = 3;
/// An obstacle bears a particle that is within this share of its radius, against what pushes within this cosine.
inline constexpr float soft_bearing = 0.1f, support_cosine = 0.8f;
/// Metres a second at which an overlap ends. A particle keeps that speed.
inline constexpr float soft_push_speed = 1;
/// Within this share of its thickness a contact touches. Its plane then holds while it slides by the second share of
/// the radius of what it touches.
inline constexpr float soft_touch = 0.02f, soft_slide = 0.05f;
/// Facets are not tested against what is so blunt that it could come only this share of an edge through them.
inline constexpr float blunt_share = 0.04f;
/// A body rolls on a soft one against a patch of this share of an edge, times the friction.
inline constexpr float soft_patch = 0.06f;
/// The most steps of conservative advancement in a substep.
inline constexpr int max_advancements = 6;
/// For so many seconds after it was partly inside out, a solid may pass through itself, as it must to recover.
inline constexpr float untangling_time = 0.5f;
/// The inner corners of a cell that is thinner than this share of the usual meet rigid bodies. Below the second
/// it gives no direction to an inset.
inline constexpr float exposed_share = 0.6f, flat_share = 0.2f;
/// A solid's particle keeps so many metres from a facet, within these shares of its radius.
inline constexpr float solid_skin = 0.001f, least_skin = 0.05f, most_skin = 0.5f;
/// Two solids that both hold a ball with this share of an edge for its radius have merged.
inline constexpr float merged_share = 0.2f;
/// Normals whose box keeps this far from zero all face one way, so their patch cannot touch itself.
inline constexpr float flat_cone = 0.3f;

// Ropes.

/// A rope that does not stretch gives by this share under the weight, on Earth, of itself and all that it touches.
inline constexpr float rope_strain = 2e-5f;
/// Newton's method ends once nothing is out by this share of a segment, or after so many steps.
inline constexpr float rope_tolerance = 1e-3f;
inline constexpr int max_rope_steps = 96;
/// A step that has outrun its model is solved again, at most so many times in a row.
inline constexpr int max_rope_retries = 3;
/// Within one step a contact resists sliding by its load over so many times its thickness. It acts as a mass, so it is
/// firm only after the steps that most solves need.
inline constexpr float light_brace = 3, firm_brace = 0.3f;
inline constexpr int plain_rope_steps = 3;
/// Contacts between taut ropes join their system while it costs at most this many times the ropes alone.
inline constexpr float knot_budget = 200;

}  // namespace tumble::core::TUMBLE_DIM::tuning
