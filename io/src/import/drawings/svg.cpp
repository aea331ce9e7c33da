// Makes a body of each shape of an SVG drawing: a solid if it is filled, and else a line.
#include <algorithm>
#include <map>

#include "failure.hpp"
#include "import/drawings/filling.hpp"
#include "import/drawings/svg_syntax.hpp"
#include "import/formats.hpp"
#include "import/marks.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::svg {
namespace {

constexpr int64_t max_points = 4'000'000;
/// A few `use` elements can stand for billions.
constexpr int64_t max_visits = 1'000'000;

using Colliders = std::vector<DraftCollider<2>>;

/// What an element hands down.
struct Context {
  Affine<2> to_pixels;
  Point<2> viewport{100, 100};
  Marks marks;
  Pick pick = Pick::Unnamed;
  std::string name;
  bool filled = true;
  bool even_odd = false;
  bool hidden = false;
  size_t depth = 0;
};

/// Calls `visit` with each piece of the text between separators.
template <class Visit>
void split(std::string_view text, char separator, const Visit& visit) {
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(separator, at), text.size());
    visit(without_blanks(text.substr(at, end - at)));
  }
}

std::string_view tag_of(const Element& element) {
  return std::string_view(element.tag).substr(element.tag.starts_with("svg:") ? 4 : 0);
}

class Drawing {
 public:
  Drawing(Job& job, const Element& root)
      : job_(job), root_(root), tolerance_(std::max(job.options.simplify.value_or(0.25), 1e-3)) {
    index(root);
  }

  Draft<2> read() {
    visit(root_, {});
    job_.check_picks("group or shape");
    if (draft_.bodies.empty()) throw Failure("it has no shapes to take");
    job_.taken.push_back(counted(draft_.bodies.size(), "shape") + ", each with a body");
    for (const auto& [reason, count] : skipped_) job_.skipped.push_back(counted(count, "element") + ": " + reason);
    return std::move(draft_);
  }

 private:
  /// Notes ids, and the rules of style sheets that name one class, as Illustrator writes them.
  void index(const Element& element) {
    if (element.has("id")) by_id_.try_emplace(element.string("id"), &element);
    for (const Element& child : element.children) index(child);
    if (tag_of(element) != "style") return;
    split(element.text, '}', [&](std::string_view rule) {
      const size_t brace = rule.find('{');
      if (brace == rule.npos) return;
      split(rule.substr(0, brace), ',', [&](std::string_view selector) {
        if (selector.starts_with('.')) read_style(rule.substr(brace + 1), classes_[selector.substr(1)]);
      });
    });
  }

  using Style = std::map<std::string_view, std::string_view>;
  static constexpr std::string_view style_keys[] = {"fill", "fill-rule", "display", "visibility"};

  static void read_style(std::string_view declarations, Style& style) {
    split(declarations, ';', [&](std::string_view one) {
      const std::string_view key = without_blanks(one.substr(0, one.find(':')));
      if (std::ranges::count(style_keys, key) > 0) style[key] = without_blanks(one.substr(one.find(':') + 1));
    });
  }

  [[nodiscard]] Style style_of(const Element& element) const {
    Style style;
    for (const std::string_view key : style_keys) style[key] = element.string(key);
    split(element.string("class"), ' ', [&](std::string_view name) {
      const auto found = classes_.find(name);
      for (const auto& [key, value] : found == classes_.end() ? Style() : found->second) style[key] = value;
    });
    read_style(element.string("style"), style);
    return style;
  }

  /// Reads an attribute, and lays a fault at it.
  template <class Read>
  static auto parsed(const Element& element, std::string_view key, const Read& read) {
    try {
      return read(element.string(key));
    } catch (const Failure& failure) {
      element.fail(std::string(key) + ": " + failure.what());
    }
  }

  static Point<2> lengths(const Element& element, std::string_view x, std::string_view y, const Point<2>& whole,
                          Point<2> usual = {}) {
    for (int axis = 0; axis < 2; ++axis) {
      const std::string_view key = axis == 0 ? x : y;
      if (!element.has(key) || element.string(key) == "auto") continue;
      usual[axis] = parsed(element, key, [&](std::string_view text) { return length_in(text, whole[axis]); });
    }
    return usual;
  }

  static void enter_viewport(const Element& element, const Element& sized, Context& context) {
    const std::vector<double> box = parsed(element, "viewBox", numbers_in);
    const bool has_box = box.size() == 4 && box[2] > 0 && box[3] > 0;
    const Point<2> inner = has_box ? Point<2>{box[2], box[3]} : context.viewport;
    const Point<2> size = lengths(sized, "width", "height", inner, lengths(element, "width", "height", inner, inner));
    context.viewport = has_box ? inner : size;
    if (!has_box) return;
    Point<2> scale{size.x / inner.x, size.y / inner.y};
    if (element.string("preserveAspectRatio") != "none") scale = Point<2>::all(std::min(scale.x, scale.y));
    context.to_pixels = context.to_pixels * Affine<2>::shift((size - inner * scale) / 2) * Affine<2>::scaling(scale) *
                        Affine<2>::shift({-box[0], -box[1]});
  }

  [[nodiscard]] Context enter(const Element& element, Context context) {
    if (++visits_ > max_visits || ++context.depth > json::max_depth)
      element.fail("with all that it uses, the drawing is over the limit of a million elements or 64 levels");
    context.to_pixels = context.to_pixels * parsed(element, "transform", transform_in);
    Style style = style_of(element);
    const auto update = [&](bool& flag, std::string_view key, bool value) {
      flag = style[key].empty() || style[key] == "inherit" ? flag : value;
    };
    update(context.filled, "fill", style["fill"] != "none");
    update(context.even_odd, "fill-rule", style["fill-rule"] == "evenodd");
    context.hidden |= style["display"] == "none" || style["visibility"] == "hidden";

    const std::string name(element.string(element.has("inkscape:label") ? "inkscape:label" : "id"));
    Marks own = Marks::of_name(&element == &root_ ? "" : name, NameOf::Layer);
    // Editors name each new one "path12".
    if (own.role == Role::Gameplay && fits("path*", name)) own = {};
    for (const auto& [key, value] : element.attributes) {
      const auto expected = key.starts_with("data-") ? own.own.read(key.substr(5), value) : std::nullopt;
      if (expected && job_.has_room_to_warn())
        job_.warn(element.place() + ": " + excerpt(key) + ": expected " + std::string(*expected) + "; it is ignored");
    }
    if (own.own.implies_solid()) own.own.set(Trait::Implied, "true");
    context.marks = context.marks.holding(own);
    context.pick = job_.pick(name, context.pick);
    if (!name.empty() && &element != &root_) context.name = name;
    return context;
  }

  void visit(const Element& element, const Context& outer) {
    const std::string tag(tag_of(element));
    if (listed(" text image ", tag)) ++skipped_["text or an image"];
    if (!listed(" svg g a switch use path rect circle ellipse line polyline polygon ", tag)) return;
    Context context = enter(element, outer);
    if ((tag == "svg" || tag == "use") && &element != &root_)
      context.to_pixels = context.to_pixels * Affine<2>::shift(lengths(element, "x", "y", context.viewport));
    if (tag == "use") return visit_used(element, context);
    if (tag == "svg") enter_viewport(element, element, context);
    if (!listed(" svg g a switch ", tag)) return add_shape(element, tag, context);
    for (const Element& child : element.children) visit(child, context);
  }

  void visit_used(const Element& use, Context context) {
    const std::string_view link = use.string(use.has("href") ? "href" : "xlink:href");
    const auto found = by_id_.find(link.substr(link.starts_with('#') ? 1 : link.size()));
    if (found == by_id_.end()) {
      ++skipped_["it uses what is not in the file"];
      return;
    }
    const Element& used = *found->second;
    if (tag_of(used) != "symbol") return visit(used, context);
    context = enter(used, context);
    enter_viewport(used, use, context);
    for (const Element& child : used.children) visit(child, context);
  }

  static std::optional<Figure> figure_of(const Element& element, const std::string& tag, const Point<2>& viewport) {
    if (tag == "rect") {
      const Point<2> size = lengths(element, "width", "height", viewport);
      const Point<2> radii =
          lengths(element, element.has("rx") ? "rx" : "ry", element.has("ry") ? "ry" : "rx", viewport);
      const bool round = 2 * std::min(radii.x, radii.y) >= std::min(size.x, size.y);
      return Figure{round ? ObjectKind::Capsule : ObjectKind::Rectangle,
                    size,
                    {},
                    Affine<2>::shift(lengths(element, "x", "y", viewport) + size / 2)};
    }
    if (tag != "circle" && tag != "ellipse") return std::nullopt;
    const Point<2> radii =
        tag == "circle" ? lengths(element, "r", "r", viewport) : lengths(element, "rx", "ry", viewport);
    return Figure{ObjectKind::Ellipse, radii * 2, {}, Affine<2>::shift(lengths(element, "cx", "cy", viewport))};
  }

  std::vector<Subpath> subpaths_of(const Element& element, const std::string& tag, const Context& context) {
    if (tag == "line")
      return {{{lengths(element, "x1", "y1", context.viewport), lengths(element, "x2", "y2", context.viewport)}}};
    const double tolerance =
        tolerance_ / std::max(length(context.to_pixels.axes[0]), length(context.to_pixels.axes[1]));
    return parsed(element, tag == "path" ? "d" : "points", [&](std::string_view text) {
      if (tag == "path" || without_blanks(text).empty()) return subpaths_in(text, tolerance, points_left_);
      return subpaths_in('M' + std::string(text) + (tag == "polygon" ? "Z" : ""), tolerance, points_left_);
    });
  }

  /// The subpaths are in the scene, and the body goes to their middle.
  static Colliders colliders_along(std::vector<Subpath> subpaths, const Context& context, Point<2>& position) {
    Point<2> low = Point<2>::all(infinity), high = -low;
    for (const Subpath& subpath : subpaths) {
      for (const Point<2>& point : subpath.points) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
      }
    }
    position = (low + high) / 2;
    Colliders colliders;
    std::vector<std::vector<Point<2>>> rings;
    for (auto& [points, closed] : subpaths) {
      for (Point<2>& point : points) point = point - position;
      if (points.size() > 2 && length(points.back() - points[0]) < 1e-6 * length(high - low)) {
        points.pop_back();
        closed = true;
      }
      if (context.filled && points.size() > 2) {
        rings.push_back(std::move(points));
      } else if (points.size() > 1) {
        if (closed) points.push_back(points[0]);
        if (auto line = collider_of({ObjectKind::Polyline, {}, points, {}})) colliders.push_back(*std::move(line));
      }
    }
    const Colliders solids = filled(rings, context.even_odd);
    colliders.insert(colliders.end(), solids.begin(), solids.end());
    return colliders;
  }

  [[nodiscard]] const char* reason_to_skip(const Context& context, const Traits& traits) const {
    if (!job_.admits(context.pick)) return "not chosen";
    if (traits.is_not(Trait::Solid)) return "marked as not solid";
    if (context.pick == Pick::Chosen || traits.is(Trait::Solid)) return nullptr;
    return context.hidden ? "hidden" : context.marks.is_picture() ? "a background or a foreground" : nullptr;
  }

  void add_shape(const Element& element, const std::string& tag, const Context& context) {
    Traits traits = context.marks.traits();
    if (const char* reason = reason_to_skip(context, traits)) {
      ++skipped_[reason];
      return;
    }
    if (job_.options.body_type) traits.set(Trait::Type, word_of(*job_.options.body_type));
    if (context.marks.role == Role::Gameplay && !traits.has(Trait::Solid)) traits.set(Trait::Sensor, "true");
    const Affine<2> to_scene = job_.from_screen() * context.to_pixels;
    DraftBody<2> body{.name = context.name.empty() ? tag : context.name, .traits = traits};
    std::vector<Subpath> subpaths;
    if (const std::optional<Figure> figure = figure_of(element, tag, context.viewport)) {
      const Figure placed = figure->moved(to_scene);
      body.position = placed.frame.origin;
      if (!context.filled) subpaths.push_back({placed.corners(), true});
      if (const auto solid = context.filled && figure->size.x > 0 && figure->size.y > 0
                                 ? collider_of(placed.moved(Affine<2>::shift(-body.position)))
                                 : std::nullopt)
        body.colliders.push_back(*solid);
    } else {
      subpaths = subpaths_of(element, tag, context);
      for (Subpath& subpath : subpaths) {
        for (Point<2>& point : subpath.points) point = to_scene(point);
      }
    }
    try {
      if (!subpaths.empty()) body.colliders = colliders_along(std::move(subpaths), context, body.position);
    } catch (const Failure& failure) {
      element.fail(failure.what());
    }
    for (DraftCollider<2>& collider : body.colliders) collider.traits = traits;
    if (body.colliders.empty()) ++skipped_["too small or too large for a shape"];
    if (!body.colliders.empty()) draft_.bodies.push_back(std::move(body));
  }

  Job& job_;
  const Element& root_;
  double tolerance_;
  std::map<std::string_view, const Element*> by_id_;
  std::map<std::string_view, Style> classes_;
  std::map<std::string, size_t> skipped_;
  Draft<2> draft_;
  int64_t visits_ = 0;
  int64_t points_left_ = max_points;
};

}  // namespace
}  // namespace tumble::io::svg

namespace tumble::io {

Draft<2> import_svg(Job& job, std::string_view bytes) {
  const std::string unpacked = bytes.starts_with("\x1f\x8b") ? from_deflate(bytes, max_file_bytes / 4) : std::string();
  std::string converted;
  Source source{.path = job.path, .xml = std::string(as_utf8(unpacked.empty() ? bytes : unpacked, converted))};
  convert_xml(source);
  if (svg::tag_of(source.root) != "svg") throw Failure("this is no SVG drawing");
  return svg::Drawing(job, source.root).read();
}

}  // namespace tumble::io
