#pragma once

#include "base/tuning.hpp"

namespace tumble::core::TUMBLE_DIM::tuning {

// The substeps of liquids. Lengths are in spacings.

/// Sound crosses this much in a substep. Shear makes sand stiffer.
inline constexpr float courant = 1.25f, sand_courant = 0.9f, shear_share = 0.4f;
/// A liquid's mean compression may be this share of the world's tolerance.
inline constexpr float compression_tolerance = 0.6f;
/// Sound is so many times as fast as the mean speed within it, and that at which it meets walls.
inline constexpr float flow_headroom = 3;
/// It may add so many substeps to a step. They get longer once this share of them would do, by so many times in a
/// second. Sooner would pump the bounce of a deep column.
inline constexpr float liquid_budget = 96, liquid_spare = 0.8f, liquid_easing = 0.3f;
/// A pressure is that of the strain this share of a substep ahead, which damps the shortest sound.
inline constexpr float pressure_lookahead = 0.25f;
/// The longest is damped by forgiving this share of a strain, over so many seconds for each metre a second of its
/// speed.
inline constexpr float relaxed_share = 0.3f, relaxation_time = 0.0015f, least_relaxation_time = 0.03f;
/// New neighbours or walls may add this much strain at once. More is forgiven, and taken in at so much in a second.
inline constexpr float strain_jump = 0.005f, strain_intake = 0.5f;
/// Between searches the first is this.
inline constexpr float most_strain_step = 0.05f;
/// In time all is forgiven beyond this strain, and beyond so many times that of the liquid's weight. Particles that are
/// wedged would else store the energy of a bomb.
inline constexpr float lasting_strain = 0.05f, lasting_weight = 10;
/// One that has been forgiven this much is crushed. Beside that weight, it has only the pressure of a flow of so many
/// metres a second. Soft solids let it through, since their folds would gather many in one point.
inline constexpr float crushing_slack = 0.4f, crushed_speed = 3;
/// It strays with this acceleration, in spacings a second squared.
inline constexpr float crushed_nudge = 200;
/// The least viscosity over density: this times the spacing and the speed of a fall through it. It stills what is too
/// fine for the particles to show.
inline constexpr float least_viscosity = 0.08f;
/// The most, times the substep and over the square of the spacing, that is stable.
inline constexpr float most_viscosity = 0.12f;
/// A surface tension is left out if it bears less than this share of a particle's weight. Over the spacing, it is at
/// most the second share of the stiffness.
inline constexpr float least_tension = 0.03f, most_cohesion = 0.02f;
/// It is held for at most this share of the time in which it moves a particle by its size. It is taken so far into that
/// time, since a late force would pump ripples.
inline constexpr float capillary_share = 0.4f, cohesion_lookahead = 0.6f;
/// Sand has at least the strength that this depth of it gives, or its top layer would run off.
inline constexpr float least_cover = 1;
/// Its angle of friction over that of its heaps, whose avalanches run on.
inline constexpr float friction_over_repose = 1.1f;

// New particles.

/// How near one may be to a collider, to another particle, and to another if it comes from a nozzle.
inline constexpr float wall_clearance = 0.35f, clearance = 0.7f, jet_clearance = 0.25f;
/// One from a nozzle steps this far aside to find room, which is too little to pass a wall.
inline constexpr float jet_sidestep = 0.33f;
/// A liquid is full once its mean compression is so many times the world's tolerance.
inline constexpr float full_error = 3;

// Neighbours and walls.

/// Neighbours are sought this far beyond the kernel, and again once a particle has gone so far beside the rest.
inline constexpr float neighbour_skin = 0.2f, most_travel = 1;
/// Walls are sought again at once if one that is jostled would go this much farther still.
inline constexpr float most_overrun = 0.25f;
/// A strip is searched for at most so many particles in each step of its length.
inline constexpr int most_in_step = 16;
/// A particle with less density than this is spray, whose speed concerns no other.
inline constexpr float spray_density = 0.6f;
/// No particle comes nearer to a wall. One that is nearer leaves by so much in a substep.
inline constexpr float hard_radius = 0.35f, wall_push = 0.1f;
/// The first differs by up to this between particles. Two that were put in the same corner could else never part.
inline constexpr float radius_scatter = 0.004f;
/// One is pushed out of its walls in turn so many times. If they wedge it, it keeps the second gap.
inline constexpr int wall_rounds = 4;
inline constexpr float wedged_radius = 0.1f;
/// One that would go deeper into a wall stops where it meets it.
inline constexpr float most_plunge = 0.5f;
/// Within this gap a wall is too stiff for the substep. So it damps a particle, by so much for each spacing nearer.
inline constexpr float cramped_gap = 0.5f, cramped_damping = 12;
/// It takes at most this share of its speed, or the particle could never leave.
inline constexpr float most_cramped = 0.9f;
/// In a crease it loses up to this share of a slip, if that is under so many times its push in a substep.
inline constexpr float crease_damping = 0.4f, crease_chatter = 3;
/// One that presses on a lighter body from afar wets it this much.
inline constexpr float least_wetness = 0.2f;
/// A particle wets a wall within this gap.
inline constexpr float wet_reach = 0.95f;
/// A wall is measured anew once a particle has slid this far, unless it is flat there. Among others it is the second.
inline constexpr float wall_slide = 0.03f, seam_slide = 0.01f;
/// A wall is all but flush with a nearer one if it stands over that by less than this share of the gap.
inline constexpr float wall_shadow = 0.02f;
/// Even flush walls overlap by so much less than one, which bounds the pushes of two that nearly are.
inline constexpr float wall_independence = 0.003f;
inline constexpr uint32_t most_walls = 16;
/// A body needs no damping while the particles on it have less than twice this share of its mass.
inline constexpr float heavy_mover = 0.2f;
/// A rigid one that bears no load needs none up to so many times its mass, summed over its freedoms. It would slow it.
inline constexpr float heavy_body = 16;
/// A particle follows a lighter one, but loses only this share of its speed away from it. Else a film could not leave
/// the body, and would weigh it down.
inline constexpr float cling = 0.3f;
/// A reaction speeds a body up by at most so many m/s², and a body throws a particle beyond itself by the second.
inline constexpr float most_throw = 5, most_overshoot = 5;
/// A facet takes on so many times the mass that it bears, between these multiples of the mass near it. That of a solid
/// takes the least, or a heap of light ones would hover.
inline constexpr float facet_burden = 4, least_facet_burden = 1, most_facet_burden = 10;
/// It takes on the most before particles run into it at this speed, in metres a second. If nothing holds its body, it
/// takes the second share of that.
inline constexpr float oncoming_speed = 0.5f, least_support = 0.2f;
/// The rate, per second, at which a rough wall slows a film, whose viscosity the particles are too large to show.
inline constexpr float film_drag = 2;
/// A body that is small and lighter than the particles on it has this rate too, or it would rattle among them.
inline constexpr float rattle_drag = 30;
/// A body that ends a step farther than this from where the liquid foresaw it sweeps the particles between.
inline constexpr float least_sweep = 0.1f;

// Seepage.

/// Particles fall short of the pressure in a gap up to this wide. Those within the second length of it give that.
inline constexpr float widest_gap = 4, gap_rim = 1.5f;
/// One of this width has room for them. The force in it follows the pressure in so many seconds, or sound would rock
/// the body.
inline constexpr float roomy_gap = 0.9f, seepage_time = 0.15f;
/// It has all of that once they line so many times the side of its area.
inline constexpr float least_rim = 1.5f;
/// Its pressure is at most so many times that of the liquid's depth. A body would else press on the particles that it
/// has wedged with their own pressure, and so ever harder.
inline constexpr float most_head = 2;
/// A gap is taken for so many times as large as it was measured, since too little would hold a body fast.
inline constexpr float gap_allowance = 1.1f;
/// A body that sinks is left this share of that force short, so that no error lifts it.
inline constexpr float sinker_margin = 0.2f;

// Chips.

/// A dynamic body is one if it reaches no farther from its centre. It is dry below the second share of a full density.
inline constexpr float chip_radius = 1.3f, least_chip_wetness = 0.02f;
/// The rate, per second, at which a liquid slows one of its own density, and how much bobbing adds over its frequency.
inline constexpr float chip_drag = 1, bobbing_damping = 1;
inline constexpr float most_chip_samples = 100;  ///< In a substep.

}  // namespace tumble::core::TUMBLE_DIM::tuning
