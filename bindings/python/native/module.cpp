// The extension. It fills each of the package's modules as that is imported.
#include "records.hpp"

namespace tumble::bindings::python {
namespace {

/// The options as a record of their own, however they were given.
template <int D>
nb::object ragdoll_options(nb::handle given, const nb::kwargs& keywords) {
  Call call;
  return push(call, options<RagdollOptions<D>>(call, "options", given, keywords, {}));
}

template <int D>
void fill(nb::handle space) {
  (D == 2 ? fill_d2 : fill_d3)(space);
  add_arrays<D>(space);
  add_step_worlds<D>(space);
  add_function(space, "_ragdoll_options", "", &ragdoll_options<D>, nb::arg().none(), nb::arg("fields"));
}

}  // namespace
}  // namespace tumble::bindings::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace tumble::bindings::python;
  // Classes are kept on purpose for as long as the program runs.
  nb::set_leak_warnings(false);
  module.def("fill_common", fill_common);
  module.def("fill_2d", fill<2>);
  module.def("fill_3d", fill<3>);
}
