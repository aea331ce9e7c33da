// A soft body taken apart, to be changed and built again: for making, reeling, cutting and tearing.
#pragma once

#include "soft/shape/soft_shape.hpp"

namespace tumble::core::TUMBLE_DIM {

struct SoftDraft {
  SoftRecipe recipe;
  SoftSetup setup;
  SoftMotion motion;  ///< By point, and not by particle. With no positions or velocities it is at rest.
  float mass = 0;
};

SoftDraft draft_of(const SoftShape& shape, float mass);
Result<std::shared_ptr<SoftData>> build_shape(SoftDraft draft);

/// Moves the origin of its frame to its centre of mass, and gives that centre's place and velocity in the old frame.
std::pair<Vec, Vec> recenter(SoftData& data);

/// Pays a rope out at its first point, or with a negative length reels it in, as far as its pins allow. Returns how
/// far.
float reel(SoftDraft& rope, float length);

/// A place to slit a cloth: the triangles at a particle part by the side of a plane on which they lie.
struct Slit {
  uint32_t particle;
  Vec normal;
};
/// These give the parts that it has become, that which is to keep its body first; or none if nothing could be cut.
Array<SoftDraft> slit_cloth(const SoftShape& cloth, float mass, std::span<const Slit> slits);
Array<SoftDraft> cut_rope(const SoftShape& rope, float mass, uint32_t point);

}  // namespace tumble::core::TUMBLE_DIM
