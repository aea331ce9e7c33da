// A sprite's outline from its alpha, and ground from the greys of an image.
#include <algorithm>

#include "failure.hpp"
#include "import/formats.hpp"
#include "import/outlines/regions.hpp"
#include "import/strings.hpp"

namespace tumble::io {
namespace {

constexpr size_t max_runs = 1'000'000;

/// What is at least half opaque, with a dot for each corner of a pixel.
std::vector<Region> opaque_regions(const Image& image) {
  Outlines outlines;
  for (int64_t y = 0; y < image.height; ++y) {
    const auto is_opaque = [&](int64_t x) {
      return image.grey_and_alpha[size_t(y * image.width + x) * 2 + 1] >= 0x8000;
    };
    for (int64_t left = 0, right = 0; left < image.width; left = right + 1) {
      for (right = left; right < image.width && is_opaque(right);) ++right;
      if (right > left) outlines.add({{left, y}, {right, y}, {right, y + 1}, {left, y + 1}});
    }
    if (outlines.corner_count() > 4 * max_runs)
      throw Failure("it is over the limit of a million runs of opaque pixels");
  }
  return outlines.merged();
}

}  // namespace

Draft<2> import_sprite(Job& job, const Image& image) {
  const ImportOptions& options = job.options;
  if (options.height) throw Failure("a height is an option for heightfields");
  const double pixels = options.simplify.value_or(1), size = job.from_screen().axes[0].x;
  std::vector<Region> regions = opaque_regions(image);
  if (regions.empty()) throw Failure("none of its pixels is opaque");
  // A speck or a pinhole would not outlast simplifying.
  double largest = 0;
  for (const Region& region : regions) largest = std::max(largest, doubled_area(region[0]));
  const auto is_tiny = [&](const Path& ring) {
    return std::abs(doubled_area(ring)) < std::min(16 * pixels * pixels, largest);
  };
  const size_t specks = std::erase_if(regions, [&](const Region& region) { return is_tiny(region[0]); });
  for (Region& region : regions) std::erase_if(region, is_tiny);

  const Affine<2> to_body = job.from_screen() * Affine<2>::shift({-image.width / 2.0, -image.height / 2.0});
  DraftBody<2> body{.name = job.stem()};
  body.traits.set(Trait::Type, word_of(options.body_type.value_or(BodyType::Dynamic)));
  std::vector<nd::Vec<2>> corners;
  for (const Region& region : regions) {
    for (const Dot& dot : region[0]) corners.push_back(narrowed(to_body({double(dot.x), double(dot.y)})));
    if (options.shape == ImportShape::Hull) continue;
    Result<std::vector<DraftCollider<2>>> colliders = colliders_of(region, to_body, float(pixels * size));
    // Simplifying flattens a line that is a pixel wide.
    if (!colliders) colliders = colliders_of(region, to_body);
    if (!colliders) throw Failure("its outline makes no shape: " + colliders.error());
    body.colliders.insert(body.colliders.end(), colliders->begin(), colliders->end());
  }
  if (options.shape == ImportShape::Hull) {
    const Result<nd::Shape<2>> hull = nd::Shape<2>::convex(corners, options.hull);
    if (!hull) throw Failure(hull.error());
    body.colliders.push_back({*hull});
  }
  job.taken.push_back("what is opaque as " + counted(body.colliders.size(), "collider") + " on a " +
                      std::string(body.traits.get(Trait::Type)) + " body");
  if (specks > 0) job.skipped.push_back(counted(specks, "speck") + ": too small for the outline's precision");
  return {{body}};
}

Draft<3> import_heights(Job& job, const Image& image) {
  const ImportOptions& options = job.options;
  if (options.simplify) throw Failure("simplify is an option for outlines, and this is a heightfield");
  if (options.body_type == BodyType::Dynamic) throw Failure("a heightfield cannot be on a dynamic body");
  const double spacing = job.unit_size();
  const double white = options.height.value_or((std::max(image.width, image.height) - 1) * spacing / 10);
  std::vector<float> heights(image.grey_and_alpha.size() / 2);
  for (size_t i = 0; i < heights.size(); ++i) heights[i] = float(image.grey_and_alpha[2 * i] * white / 0xffff);
  const Result<nd::Shape<3>> shape =
      nd::Shape<3>::heightfield(heights, {.spacing = float(spacing), .columns = image.width});
  if (!shape) throw Failure(shape.error());
  DraftBody<3> body{.name = job.stem(), .colliders = {{*shape}}};
  body.traits.set(Trait::Type, word_of(options.body_type.value_or(BodyType::Static)));
  job.taken.push_back(std::to_string(image.width) + " x " + std::to_string(image.height) +
                      " pixels as a heightfield, with white at " + json::Writer().value(float(white)).text());
  return {{body}};
}

}  // namespace tumble::io
