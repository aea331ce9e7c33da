// The parts of the portable form. Each function writes its part or reads it, as the coder is a writer or a reader.
//
// A writer is given a copy of the snapshot, which it may change. A reader is given a new one. It derives all that can
// be derived and checks the rest, so that whatever it accepts has the invariants that the step relies on.
#pragma once

#include "world/portable/shape_form.hpp"
#include "world/portable/slots.hpp"
#include "world/snapshot/simulated_snapshot.hpp"

namespace tumble::core::TUMBLE_DIM {

/// Rises with every change to the form, or to what a field means.
inline constexpr uint32_t form_revision = 4;

/// Fills in the length and the checksum of bytes that have room for them.
void seal_form(std::span<uint8_t> bytes);

// In this order.
void code_space(Coder& coder, SnapshotData& data, ShapeForm& shapes);
void code_dynamics(Coder& coder, SimulatedSnapshot& data);
void code_joints(Coder& coder, SimulatedSnapshot& data);
void code_world(Coder& coder, SimulatedSnapshot& data);

void code_liquid_shape(Coder& coder, std::shared_ptr<const ShapeData>& shape);
/// For a reader, after those: checks a soft collider, and lists its body.
void list_soft_body(Coder& coder, SimulatedSnapshot& data, uint32_t collider);

/// A copy, in which each object whose id the world has too gets the serial that it has there, and the others new ones.
nd::Snapshot<dim> adopt_serials(const SnapshotData& data, const WorldBase& world);
/// Unlike an assignment, this leaves `data` alone.
std::shared_ptr<SnapshotData> copy_of(const SnapshotData& data);

}  // namespace tumble::core::TUMBLE_DIM
