// A long game in which everything comes and goes.
#pragma once

#include <functional>

namespace tumble::soak {

/// Runs one world for so many steps, and calls `after_step` with the number of each.
template <int D>
void churn(long steps, const std::function<void(long)>& after_step);
template <>
void churn<2>(long steps, const std::function<void(long)>& after_step);
template <>
void churn<3>(long steps, const std::function<void(long)>& after_step);

}  // namespace tumble::soak
