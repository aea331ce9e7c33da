// From a user's function and its options to a subscription.
#pragma once

#include "world/common/call.hpp"

namespace tumble::core::TUMBLE_DIM {

using Listener = nd::Listener<dim>;
using ListenOptions = nd::ListenOptions<dim>;

/// With bad options or an empty function it adds nothing and gives a null handle.
Listener subscribe(WorldBase& world, const char* name, Topic topic, Listeners::Function function,
                   const ListenOptions& options);

template <class Event>
Listener subscribe(WorldBase& world, const char* name, Topic topic, std::function<void(const Event&)> function,
                   const ListenOptions& options) {
  if (!function) return subscribe(world, name, topic, Listeners::Function(), options);
  const auto adapter = [heard = std::move(function)](const void* data, [[maybe_unused]] bool flip) {
    const Event& event = *static_cast<const Event*>(data);
    if constexpr (std::is_base_of_v<nd::PairEvent<dim>, Event>) {
      if (flip) return heard(flipped(event));
    }
    heard(event);
  };
  return subscribe(world, name, topic, Listeners::Function(adapter), options);
}

}  // namespace tumble::core::TUMBLE_DIM
