// Which unknowns the ropes' system has, and in what order.
#include "base/sort.hpp"
#include "soft/solver/rope_system.hpp"

namespace tumble::core::TUMBLE_DIM {

uint32_t RopeSystem::node_of_row(uint32_t row) {
  if (row_nodes_[row] == none) {
    row_nodes_[row] = uint32_t(nodes_.size());
    nodes_.push_back({row, false, 0, sqrt(double(state_.at[row].inverse_mass))});
  }
  return row_nodes_[row];
}

// A joint may hand on any load.
float RopeSystem::load_of(const Proxy& proxy) const {
  return (state_.dynamics->joints.colors(proxy.body) != 0 ? 100.0f : 1.0f) *
         reciprocal_or_zero(max_coordinate(proxy.inverse_mass));
}

/// None for one that does not yield.
uint32_t RopeSystem::node_of_proxy(uint32_t proxy) {
  if (proxy == none || !state_.proxies[proxy].yields) return none;
  if (proxy_nodes_[proxy] == none) {
    proxy_nodes_[proxy] = uint32_t(nodes_.size());
    nodes_.push_back({proxy, true});
    weight_ += load_of(state_.proxies[proxy]);
  }
  return proxy_nodes_[proxy];
}

/// Whether tension, and not mass, is what resists a move of a particle.
bool RopeSystem::is_taut(uint32_t row, float edge) const {
  return state_.tensions[row] * square(state_.substep) * state_.at[row].inverse_mass > 0.25f * edge;
}

bool RopeSystem::is_taut(const SoftContact& contact) const {
  const Counterpart& counterpart = state_.counterparts[contact.counterpart];
  for (int i = 0; i < contact.own + contact.others; ++i) {
    const float edge = state_.members[i < contact.own ? counterpart.member : counterpart.other].model->edge;
    if (is_taut(contact.row[i], edge)) return true;
  }
  return false;
}

void RopeSystem::couple(const Sum& sum) {
  for (int i = 0; i < sum.count; ++i) {
    for (int k = 0; k < i; ++k) couplings_.emplace_back(sum.node[i], sum.node[k]);
    if (sum.rigid != none) couplings_.emplace_back(sum.node[i], sum.rigid);
  }
}

void RopeSystem::list_parts(bool with_soft) {
  nodes_.clear();
  segments_.clear();
  touches_.clear();
  ties_.clear();
  couplings_.clear();
  row_nodes_.assign(state_.at.size(), none);
  proxy_nodes_.assign(state_.proxies.size(), none);
  held_.assign(state_.at.size(), 0);
  weight_ = 0;
  for (const Member& member : state_.members) {
    weight_ += member.mass;
    if (!member.is_rope()) continue;
    for (uint32_t row = member.rows.begin; row < member.rows.end; ++row) {
      const uint32_t node = node_of_row(row);
      if (row > member.rows.begin) couplings_.emplace_back(node, node - 1);
      if (row > member.rows.begin + 1 && member.material->bend_stiffness > 0) couplings_.emplace_back(node, node - 2);
    }
    for (uint32_t index = member.holds.begin; index < member.holds.end; ++index) {
      const Hold& hold = state_.holds[index];
      ties_.push_back({index, {1, {row_nodes_[hold.row]}, {1}, node_of_proxy(hold.proxy)}, member.model->edge});
      couple(ties_.back().sum);
      held_[hold.row] = hold.reach == 0 ? 1 : 0;
    }
  }
  for (uint32_t index = 0; index < state_.contacts.size(); ++index) {
    SoftContact& contact = state_.contacts[index];
    const Counterpart& counterpart = state_.counterparts[contact.counterpart];
    const Member& member = state_.members[counterpart.member];
    contact.direct = contact.others == 0 ? member.is_rope() : with_soft && (laden_ || is_taut(contact));
    if (!contact.direct) continue;
    Touch touch{index, {contact.own + contact.others}, member.model->edge};
    for (int i = 0; i < touch.sum.count; ++i) touch.sum.node[i] = node_of_row(contact.row[i]);
    touch.sum.rigid = node_of_proxy(counterpart.proxy);
    couple(touch.sum);
    touches_.push_back(touch);
  }
}

// Reverse Cuthill-McKee keeps a bridge of two ropes, or a coil on a drum, as narrow as one rope.
void RopeSystem::order_nodes() {
  first_coupling_.assign(nodes_.size() + 1, 0);
  for (const auto& [a, b] : couplings_) {
    ++first_coupling_[a];
    ++first_coupling_[b];
  }
  for (size_t i = 1; i < first_coupling_.size(); ++i) first_coupling_[i] += first_coupling_[i - 1];
  neighbours_.resize(2 * couplings_.size());
  for (auto pair = couplings_.rbegin(); pair != couplings_.rend(); ++pair) {
    neighbours_[--first_coupling_[pair->first]] = pair->second;
    neighbours_[--first_coupling_[pair->second]] = pair->first;
  }
  order_.clear();
  const auto enqueue = [&](uint32_t node) {
    if (std::exchange(nodes_[node].first, none) != none) order_.push_back(node);
  };
  for (uint32_t seed = 0, next = 0; seed < nodes_.size(); ++seed) {
    for (enqueue(seed); next < order_.size(); ++next)
      std::ranges::for_each(Range{first_coupling_[order_[next]], first_coupling_[order_[next] + 1]}.of(neighbours_),
                            enqueue);
  }
  std::ranges::reverse(order_);
}

/// Returns false, and lays out nothing, if that would cost more than so many times a plain rope.
bool RopeSystem::lay_out(double allowed) {
  uint32_t size = 0;
  for (const uint32_t node : order_)
    nodes_[node].first = std::exchange(size, size + (nodes_[node].rigid ? freedoms : dim));
  const auto first_column = [&](uint32_t node) {
    uint32_t first = nodes_[node].first;
    for (const uint32_t other : Range{first_coupling_[node], first_coupling_[node + 1]}.of(neighbours_))
      first = min(first, nodes_[other].first);
    return first;
  };
  double work = 0;
  for (const uint32_t node : order_) work += square(double(nodes_[node].first - first_column(node)) / dim + 1);
  if (work > allowed * 4 * double(nodes_.size())) return false;
  system_.clear();
  for (const uint32_t node : order_) {
    for (int i = 0, first = int(first_column(node)); i < (nodes_[node].rigid ? freedoms : dim); ++i)
      system_.add_row(uint32_t(first));
  }
  step_.resize(size);
  return true;
}

void RopeSystem::plan() {
  float ropes = 0, others = 0;
  for (const Member& member : state_.members) (member.is_rope() ? ropes : others) += member.mass;
  for (const Proxy& proxy : state_.proxies) others += proxy.yields ? load_of(proxy) : 0;
  for (const bool with_soft : {true, false}) {
    laden_ = with_soft && others > 2 * ropes;
    list_parts(with_soft);
    order_nodes();
    if (lay_out(with_soft ? tuning::knot_budget : infinity)) return;
  }
}

}  // namespace tumble::core::TUMBLE_DIM
