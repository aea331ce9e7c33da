// From the names of materials to their records, and from those to colliders.
#pragma once

#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

[[nodiscard]] std::string material_name(const Space& space, uint32_t material);
/// Gives the index of a material that must exist. The empty name stands for the default.
bool find_material(const Call& call, const char* what, std::string_view name, uint32_t& index);
/// Gives a collider those values of its material that it has not been given itself.
void inherit(ColliderRecord& collider, const MaterialRecord& material);
/// The same for a live collider, whose mass and contacts follow.
void follow_material(WorldBase& world, uint32_t collider);

}  // namespace tumble::core::TUMBLE_DIM
