// From the names of materials to their records.
#pragma once

#include "world/common/field_checks.hpp"

namespace tumble::core::TUMBLE_DIM {

[[nodiscard]] std::string material_name(const Space& space, uint32_t material);
/// Gives the index of a material that must exist. The empty name stands for the default.
bool find_material(const Call& call, const char* what, std::string_view name, uint32_t& index);

}  // namespace tumble::core::TUMBLE_DIM
