#include "math/inertia.hpp"

namespace tumble::core {

// Jacobi's method: each turn about one axis zeroes the product of inertia of the other two.
PrincipalInertia<3> principal(const nd::Tensor<float>& inertia) {
  const nd::Tensor<double> given{inertia.xx, inertia.yy, inertia.zz, inertia.xy, inertia.xz, inertia.yz};
  nd::Rotation<3, double> axes;
  nd::Tensor<double> m = given;
  for (int turn = 0; turn < 30; ++turn) {
    const nd::Vec<3, double> products{m.yz, m.xz, m.xy}, moments{m.xx, m.yy, m.zz}, sizes = abs(products);
    if (max_coordinate(sizes) <= 1e-9 * max_coordinate(moments)) break;
    const int axis = sizes.x == max_coordinate(sizes) ? 0 : sizes.y > sizes.z ? 1 : 2;
    const double angle = exact::atan2(2 * products[axis], moments[(axis + 1) % 3] - moments[(axis + 2) % 3]) / 2;
    nd::Vec<3, double> v;
    v[axis] = exact::sin(angle / 2);
    axes = normalized(axes * nd::Rotation<3, double>{v.x, v.y, v.z, exact::cos(angle / 2)});
    m = rotate_inertia(inverse(axes), given);
  }
  return {{float(m.xx), float(m.yy), float(m.zz)}, cast<float>(axes)};
}

}  // namespace tumble::core
