// The extension. It fills each of the package's modules as that is imported.
#include "python/native/classes.hpp"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace tumble::bindings::python;
  // Classes are kept on purpose for as long as the program runs.
  nb::set_leak_warnings(false);
  module.def("fill_common", fill_common);
  module.def("fill_2d", [](nb::handle space) {
    fill_d2(space);
    add_arrays<2>(space);
    add_step_worlds<2>(space);
  });
  module.def("fill_3d", [](nb::handle space) {
    fill_d3(space);
    add_arrays<3>(space);
    add_step_worlds<3>(space);
  });
}
