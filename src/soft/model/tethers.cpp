#include "soft/model/tethers.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

/// How far `to` is from a source that lies at these distances from a and b, in their plane and across their edge. It is
/// infinite if the straight way does not cross that edge.
float unfolded(const Vec& a, float from_a, const Vec& b, float from_b, const Vec& to) {
  const float edge = length(b - a);
  if (!(edge > 0)) return infinity;
  const float source_x = (square(from_a) - square(from_b) + square(edge)) / (2 * edge), x = dot(to - a, b - a) / edge;
  const float depth = sqrt(max(square(from_a) - square(source_x), 0.0f)),
              height = sqrt(max(length_squared(to - a) - square(x), 0.0f));
  const float crossing = source_x * height + x * depth;
  if (!(crossing >= 0 && crossing <= edge * (depth + height)) || abs(from_a - from_b) > edge) return infinity;
  return sqrt(square(x - source_x) + square(depth + height));
}

/// Dijkstra's search, which also goes straight across triangles (Novotni and Klein 2002).
class Geodesics {
 public:
  explicit Geodesics(const SoftModel& model)
      : distances(model.size(), infinity),
        sources(model.size(), none),
        model_(model),
        first_(model.size() + 1),
        done_(model.size()) {
    for (const uint32_t facet : model.patches.facets) {
      for (const uint32_t corner : model.facets[facet]) ++first_[corner];
    }
    for (size_t i = 1; i < first_.size(); ++i) first_[i] += first_[i - 1];
    around_.resize(first_.back());
    for (const uint32_t facet : model.patches.facets) {
      for (const uint32_t corner : model.facets[facet]) around_[--first_[corner]] = facet;
    }
  }

  void offer(uint32_t particle, float distance, uint32_t source) {
    if (done_[particle] != 0 || !(distance < distances[particle])) return;
    distances[particle] = distance;
    sources[particle] = source;
    heap_.emplace_back(distance, particle);
    std::ranges::push_heap(heap_, std::greater());
  }

  void run() {
    while (!heap_.empty()) {
      std::ranges::pop_heap(heap_, std::greater());
      const uint32_t at = heap_.back().second;
      heap_.pop_back();
      if (std::exchange(done_[at], uint8_t{1}) == 0) spread_from(at);
    }
  }

  Array<float> distances;
  Array<uint32_t> sources;

 private:
  void spread_from(uint32_t at) {
    const Array<Vec>& rest = model_.rest;
    for (const uint32_t facet : Range{first_[at], first_[at + 1]}.of(around_)) {
      const Triangle& corners = model_.facets[facet];
      for (const uint32_t to : corners) {
        if (to == at) continue;
        const uint32_t other = corners[0] + corners[1] + corners[2] - at - to;
        offer(to, distances[at] + length(rest[to] - rest[at]), sources[at]);
        if (done_[other] != 0 && sources[other] == sources[at])
          offer(to, unfolded(rest[at], distances[at], rest[other], distances[other], rest[to]), sources[at]);
      }
    }
  }

  const SoftModel& model_;
  Array<uint32_t> first_;
  Array<uint32_t> around_;
  Array<uint8_t> done_;
  Array<std::pair<float, uint32_t>> heap_;
};

}  // namespace

Tethers::Tethers(const SoftModel& model, std::span<const uint32_t> held) : anchors(held.begin(), held.end()) {
  Geodesics ways(model);
  for (uint32_t index = 0; index < held.size(); ++index) ways.offer(held[index], 0, index);
  ways.run();
  for (uint32_t particle = 0; particle < model.size(); ++particle) {
    const uint32_t source = ways.sources[particle];
    if (source == none || held[source] == particle) continue;
    if (blocks.empty() || blocks.back().count == block_lanes) blocks.emplace_back();
    TetherBlock& block = blocks.back();
    for (uint32_t lane = block.count++; lane < block_lanes; ++lane) {
      block.point[0][lane] = particle;
      block.point[1][lane] = held[source];
      block.value[0][lane] = max(ways.distances[particle], length(model.rest[particle] - model.rest[held[source]]));
      block.element[lane] = source;
    }
  }
}

}  // namespace tumble::core::TUMBLE_DIM
