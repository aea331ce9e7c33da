// The mounts and the brakes of proxies, within the ropes' system.
#include <numeric>

#include "soft/solver/rope_system.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

double bound_of(const Brake& brake, float substep) { return brake.strength * square(double(substep)); }

}  // namespace

double RopeSystem::resistance_of(const Mount& mount, int index) const {
  const double* moved = &moved_[nodes_[proxy_nodes_[mount.proxy]].first];
  return std::inner_product(moved, moved + freedoms, mount.inertia[index], 0.0);
}

double RopeSystem::resistance_of(const Brake& brake) const {
  const double* moved = &moved_[nodes_[proxy_nodes_[brake.proxy]].first];
  return std::inner_product(moved, moved + freedoms, brake.axis, 0.0) * brake.inertia;
}

void RopeSystem::add_mounts() {
  const auto add_block = [&](uint32_t proxy, const auto& force_at, const auto& stiffness_at) {
    for (int i = 0; i < freedoms && proxy_nodes_[proxy] != none; ++i) {
      const uint32_t first = nodes_[proxy_nodes_[proxy]].first, row = first + uint32_t(i);
      step_[row] -= force_at(i);
      for (int k = 0; k <= i; ++k) *system_.at(row, first + uint32_t(k)) += stiffness_at(i, k);
    }
  };
  for (const Mount& mount : state_.mounts)
    add_block(
        mount.proxy, [&](int i) { return resistance_of(mount, i); }, [&](int i, int k) { return mount.inertia[i][k]; });
  for (const Brake& brake : state_.brakes) {
    add_block(
        brake.proxy,
        [&](int i) {
          return brake.axis[i] *
                 (brake.slips != 0 ? brake.slips * bound_of(brake, state_.substep) : resistance_of(brake));
        },
        [&](int i, int k) { return brake.slips != 0 ? 0 : brake.axis[i] * brake.axis[k] * brake.inertia; });
  }
}

bool RopeSystem::review_brakes() {
  bool settled = true;
  for (Brake& brake : state_.brakes) {
    if (proxy_nodes_[brake.proxy] == none) continue;
    const double force = resistance_of(brake);
    // It holds before it slips the other way, or it could rock for ever.
    const int slips = abs(force) <= bound_of(brake, state_.substep) || force * brake.slips < 0 ? 0 : force > 0 ? 1 : -1;
    settled &= std::exchange(brake.slips, slips) == slips;
  }
  return settled;
}

void RopeSystem::load_mounts() {
  const auto load = [&](uint32_t index, const auto& force_at) {
    Proxy& proxy = state_.proxies[index];
    for (int i = 0; i < freedoms && proxy_nodes_[index] != none; ++i)
      freedom(proxy.held, i) += float(force_at(i) * (i < dim ? sqrt(proxy.inverse_mass[i]) : 1) / state_.substep);
  };
  for (const Mount& mount : state_.mounts) load(mount.proxy, [&](int i) { return resistance_of(mount, i); });
  for (const Brake& brake : state_.brakes) {
    const double bound = bound_of(brake, state_.substep);
    load(brake.proxy, [&](int i) { return brake.axis[i] * std::clamp(resistance_of(brake), -bound, bound); });
  }
}

}  // namespace tumble::core::TUMBLE_DIM
