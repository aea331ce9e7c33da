// One import: its options, the files that it reads and the account that it gives.
#include "import/job.hpp"

#include <algorithm>

#include "failure.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

constexpr size_t max_warnings = 40;
constexpr size_t max_names_shown = 20;

}  // namespace

std::string Job::read(const std::string& file) {
  std::string bytes = read_file(file);
  if (std::ranges::count(sources, file) == 0) sources.push_back(file);
  return bytes;
}

Pick Job::pick(const std::string& name, Pick outer) {
  const auto named_in = [&](const std::vector<std::string>& patterns) {
    bool found = false;
    for (const std::string& pattern : patterns) {
      if (!fits(pattern, name)) continue;
      matched_.insert(pattern);
      found = true;
    }
    return found;
  };
  if (!name.empty()) names_.insert(name);
  const bool chosen = named_in(options.layers);
  return std::max(outer, named_in(options.skip) ? Pick::Skipped : chosen ? Pick::Chosen : Pick::Unnamed);
}

void Job::check_picks(std::string_view things) const {
  for (const std::vector<std::string>* patterns : {&options.layers, &options.skip}) {
    for (const std::string& pattern : *patterns) {
      if (matched_.contains(pattern)) continue;
      std::string known;
      size_t shown = 0;
      for (const std::string& name : names_) {
        known.append(shown == 0 ? "; there are " : ", ").append(shown < max_names_shown ? in_quotes(name) : "more");
        if (++shown > max_names_shown) break;
      }
      throw Failure("no " + std::string(things) + " is named " + in_quotes(pattern) + known);
    }
  }
}

std::string Job::stem() const {
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  return name.substr(0, name.rfind('.'));
}

Affine<2> Job::from_screen(double pixels_in_meter) const {
  if (options.pixels_per_meter) return Affine<2>::scaling(Point<2>::all(options.scale.value_or(1)));
  const double scale = options.scale.value_or(options.units_per_meter / pixels_in_meter);
  return Affine<2>::scaling({scale, -scale});
}

bool Job::has_room_to_warn() const { return warnings_given_ <= max_warnings; }

void Job::warn(std::string warning) {
  if (!has_room_to_warn()) return;
  if (warnings_given_++ == max_warnings) warning = "further warnings are not shown";
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

}  // namespace tumble::io
