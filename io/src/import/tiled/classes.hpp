// The marks of an element of a map: from its name, its class, its custom properties and the rules in the options.
#pragma once

#include <map>
#include <string>

#include "import/job.hpp"
#include "import/marks.hpp"
#include "import/tiled/source.hpp"

namespace tumble::io::tiled {

/// The class of an element. Tiles and objects call it `type`, but for Tiled 1.9.
std::string_view class_of(const Element& element);

class Classes {
 public:
  /// Reads the project, and checks the rules.
  explicit Classes(Job& job);

  /// Rules win over the element's own properties. `layer_name` is empty for anything but a layer or a group.
  Marks marks_of(const Element& element, std::string_view layer_name = {});
  /// Warns of each rule that nothing has matched.
  void check_rules();

 private:
  void add_properties(Traits& traits, const Element& owner, size_t depth);
  Traits defaults_of(std::string_view class_name, size_t depth);

  Job& job_;
  std::unique_ptr<Source> project_;
  std::map<std::string_view, const Element*> definitions_;
  std::map<std::string_view, Traits> defaults_;
  std::vector<bool> rule_used_;
};

}  // namespace tumble::io::tiled
