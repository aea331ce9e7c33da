#include "import/drawings/svg_syntax.hpp"

#include <algorithm>
#include <numbers>

#include "failure.hpp"
#include "import/outlines/figure.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::svg {
namespace {

using Spot = Point<2>;

constexpr double half_turn = std::numbers::pi;

/// Numbers may follow each other with nothing between, as in "1-2.5.5".
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  /// The next character that is no separator, or 0.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" ,\t\r\n"), rest_.size()));
    return rest_.empty() ? '\0' : rest_[0];
  }
  char take() {
    const char next = peek();
    if (next != 0) rest_.remove_prefix(1);
    return next;
  }
  bool has_number() { return std::string_view("+-.0123456789").find(peek()) != std::string_view::npos; }

  double number() {
    peek();
    size_t end = 0;
    const auto skip = [&](std::string_view letters, size_t most) {
      const size_t from = end;
      while (end < rest_.size() && end - from < most && letters.find(rest_[end]) != letters.npos) ++end;
      return end > from;
    };
    constexpr std::string_view digits = "0123456789";
    skip("+-", 1);
    skip(digits, SIZE_MAX);
    if (skip(".", 1)) skip(digits, SIZE_MAX);
    // The e of "2em" begins no exponent.
    if (const size_t plain = end; skip("eE", 1) && (skip("+-", 1), !skip(digits, SIZE_MAX))) end = plain;
    const std::optional<double> value = real_in(rest_.substr(0, end));
    if (!value || std::abs(*value) > 1e9) fail_expecting("a number within a billion of 0");
    rest_.remove_prefix(end);
    return *value;
  }
  Spot spot() {
    const double x = number();
    return {x, number()};
  }
  bool flag() {
    if (peek() != '0' && peek() != '1') fail_expecting("0 or 1");
    return take() == '1';
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[noreturn]] void fail_expecting(const std::string& wanted) const {
    throw Failure("expected " + wanted + ", found " + (rest_.empty() ? "the end" : in_quotes(rest_.substr(0, 16))));
  }

 private:
  std::string_view rest_;
};

Affine<2> one_transform(std::string_view name, const std::vector<double>& n) {
  const auto is = [&](std::string_view word, size_t count) { return name == word && n.size() == count; };
  const auto slant = [&] { return turn(n[0]).axes[0].y / turn(n[0]).axes[0].x; };
  if (is("matrix", 6)) return {{{{n[0], n[1]}, {n[2], n[3]}}}, {n[4], n[5]}};
  if (is("translate", 1) || is("translate", 2)) return Affine<2>::shift({n[0], n.size() == 2 ? n[1] : 0});
  if (is("scale", 1) || is("scale", 2)) return Affine<2>::scaling({n[0], n.back()});
  if (is("rotate", 1)) return turn(n[0]);
  if (is("rotate", 3)) return Affine<2>::shift({n[1], n[2]}) * turn(n[0]) * Affine<2>::shift({-n[1], -n[2]});
  if (is("skewX", 1)) return {{{{1, 0}, {slant(), 1}}}};
  if (is("skewY", 1)) return {{{{1, slant()}, {0, 1}}}};
  throw Failure("there is no transform " + in_quotes(name) + " of " + counted(n.size(), "number"));
}

class PathReader {
 public:
  PathReader(std::string_view data, double tolerance, int64_t& budget)
      : in_(data), tolerance_(tolerance), budget_(budget) {}

  std::vector<Subpath> read() {
    for (char command = 0; in_.peek() != 0;) {
      if (command == 0 && in_.peek() != 'M' && in_.peek() != 'm') in_.fail_expecting("M");
      // More numbers repeat the command, and after a move they draw lines.
      if (!in_.has_number() || command == 'Z' || command == 'z') {
        if (std::string_view("MmZzLlHhVvCcSsQqTtAa").find(in_.peek()) == std::string_view::npos)
          in_.fail_expecting("a command");
        command = in_.take();
      } else if (command == 'M' || command == 'm') {
        --command;
      }
      follow(lower_case({&command, 1})[0], command >= 'a' ? at_ : Spot{});
    }
    return std::move(paths_);
  }

 private:
  void follow(char command, const Spot origin) {
    const auto next = [&] { return origin + in_.spot(); };
    const auto mirrored = [&](std::string_view after) {
      return after.find(last_) != after.npos ? at_ * 2 - handle_ : at_;
    };
    if (command == 'm') {
      at_ = next();
      paths_.emplace_back();
      add(at_);
    } else if (command == 'z') {
      paths_.back().closed = true;
      at_ = paths_.back().points[0];
    } else if (command == 'l' || command == 'h' || command == 'v') {
      line(command == 'l'   ? next()
           : command == 'h' ? Spot{origin.x + in_.number(), at_.y}
                            : Spot{at_.x, origin.y + in_.number()});
    } else if (command == 'c' || command == 's') {
      const Spot first = command == 'c' ? next() : mirrored("cs");
      handle_ = next();
      cubic(first, handle_, next());
    } else if (command == 'q' || command == 't') {
      handle_ = command == 'q' ? next() : mirrored("qt");
      const Spot end = next();
      cubic((at_ + handle_ * 2) / 3, (end + handle_ * 2) / 3, end);
    } else {
      const Spot radii = in_.spot();
      const Affine<2> axes = turn(in_.number());
      const bool large = in_.flag(), forward = in_.flag();
      arc({std::abs(radii.x), std::abs(radii.y)}, axes, large, forward, next());
    }
    last_ = command;
  }

  void add(const Spot& point) {
    if (--budget_ < 0) throw Failure("the drawing is over the limit of 4 million points");
    paths_.back().points.push_back(point);
  }

  void line(const Spot& to) {
    if (paths_.back().closed) {
      paths_.emplace_back();
      add(at_);
    }
    if (to != at_) add(at_ = to);
  }

  [[nodiscard]] int pieces_for(double bend) const {
    return bend < 1e30 ? int(std::clamp(std::ceil(std::sqrt(bend / (8 * tolerance_))), 1.0, 256.0)) : 1;
  }

  /// A chord is off by at most an eighth of the second derivative over it.
  void cubic(const Spot& b, const Spot& c, const Spot& d) {
    const Spot a = at_;
    const int count = pieces_for(6 * std::max(length(a - b * 2 + c), length(b - c * 2 + d)));
    for (int i = 1; i < count; ++i) {
      const double t = double(i) / count, s = 1 - t;
      line(a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t));
    }
    line(d);
  }

  /// It is worked out where the ellipse is a unit circle.
  void arc(Spot radii, const Affine<2>& axes, bool large, bool forward, const Spot& end) {
    const Spot chord = (end - at_) / 2;
    Spot half{dot(chord, axes.axes[0]) / radii.x, dot(chord, axes.axes[1]) / radii.y};
    const double size = length(half);
    if (!(size > 1e-12 && size < 1e12)) return line(end);
    // Radii that are too small grow until they reach.
    radii = radii * std::max(size, 1.0);
    half = half / std::max(size, 1.0);
    const double rise = std::sqrt(std::max(1 / (size * size) - 1, 0.0));
    const Spot center = Spot{-half.y, half.x} * (large != forward ? rise : -rise), from = -half - center;
    const double shorter = 2 * exact::atan2(1, rise),
                 sweep = (large ? 2 * half_turn - shorter : shorter) * (forward ? 1 : -1);
    const Affine<2> back = Affine<2>::shift(at_ + chord) * axes * Affine<2>::scaling(radii);
    const int count = pieces_for(std::max(radii.x, radii.y) * sweep * sweep);
    for (int i = 1; i < count; ++i) line(back(center + turn(sweep * i / count * 180 / half_turn)(from)));
    line(end);
  }

  Scanner in_;
  double tolerance_;
  int64_t& budget_;
  std::vector<Subpath> paths_;
  Spot at_;
  Spot handle_;  ///< The last control point.
  char last_ = 'm';
};

}  // namespace

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (Scanner in(text); in.peek() != 0;) numbers.push_back(in.number());
  return numbers;
}

double length_in(std::string_view text, double whole) {
  const std::pair<std::string_view, double> units[] = {{"", 1},           {"px", 1},  {"pt", 96 / 72.0},
                                                       {"pc", 16},        {"in", 96}, {"mm", 96 / 25.4},
                                                       {"cm", 96 / 2.54}, {"em", 16}, {"%", whole / 100}};
  Scanner in(without_blanks(text));
  const double number = in.number();
  for (const auto& [unit, size] : units) {
    if (in.rest() == unit) return number * size;
  }
  in.fail_expecting("a unit");
}

Affine<2> transform_in(std::string_view text) {
  Affine<2> all;
  for (size_t at = 0; (at = text.find_first_not_of(" ,\t\r\n", at)) != text.npos && text != "none";) {
    const size_t open = text.find('(', at), close = text.find(')', open);
    if (close == text.npos)
      throw Failure("expected a name and numbers in brackets, found " + in_quotes(text.substr(at)));
    all = all * one_transform(without_blanks(text.substr(at, open - at)),
                              numbers_in(text.substr(open + 1, close - open - 1)));
    at = close + 1;
  }
  return all;
}

std::vector<Subpath> subpaths_in(std::string_view data, double tolerance, int64_t& budget) {
  return PathReader(data, tolerance, budget).read();
}

}  // namespace tumble::io::svg
