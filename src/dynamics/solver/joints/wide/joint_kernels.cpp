// The passes over joints in a substep. Trees are solved exactly by two sweeps, from the leaves and back, and again for
// as long as that shows that some motor or limit was guessed wrong.
#include "dynamics/solver/joints/wide/links.hpp"
#include "dynamics/solver/joints/wide/loops.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

template <template <RowForm> class Block, class Visit>
TUMBLE_INLINE void visit_block(const JointContext& context, uint32_t index, const Visit& visit) {
  const JointBatch& batch = context.batches[index];
  void* block = context.blocks + batch.offset;
  if (batch.form == RowForm::Pivot) return visit(batch, *static_cast<Block<RowForm::Pivot>*>(block));
  if constexpr (std::is_base_of_v<TreePart, Block<RowForm::Pinned>>) {
    if (batch.form == RowForm::Pinned) return visit(batch, *static_cast<Block<RowForm::Pinned>*>(block));
  }
  visit(batch, *static_cast<Block<RowForm::General>*>(block));
}

template <template <RowForm> class Block, class Visit>
TUMBLE_INLINE void for_blocks(const JointContext& context, uint32_t begin, uint32_t end, const Visit& visit) {
  for (uint32_t index = begin; index < end; ++index) visit_block<Block>(context, index, visit);
}

class BundleSolver {
 public:
  TUMBLE_INLINE BundleSolver(const JointContext& context, uint32_t index)
      : context_(context), bundle_(context.bundles[index]) {}

  void prepare() const {
    blocks([&](const Batch& batch, auto& block) {
      prepare_branch(context_, batch, block);
      place_children(context_, batch, block);
    });
    Nodes** link = &first_nodes();
    const auto enlist = [&](Nodes& nodes) {
      if (nodes.count == 0) return;
      *link = &nodes;
      link = &nodes.next;
      nodes.spin_mobility = 1.0f;
      nodes.added = {};
    };
    blocks([&](const Batch& batch, auto& block) {
      block.parents.find(context_.places, block.slot[parent], batch.count, block.roots);
      block.children.inverse_mass = block.inverse_mass[child];
      if (block.roots.count > 0) block.roots.inverse_mass = gather(context_.frames, block.roots.slot).inverse_mass;
      enlist(block.children);
      enlist(block.roots);
    });
    *link = nullptr;
  }

  /// Unless `factored`, it poses the joints and guesses their laws first.
  void solve(int substep, bool factored) const {
    bool steadied = false, was_steadied = false;
    blocks([&](const Batch& /*batch*/, auto& block) {
      was_steadied |= block.steadied;
      if (!factored) guess_branch(context_, block, substep);
      steadied |= block.steadied;
    });
    for (int round = 1;; ++round) {
      if (!factored && (steadied || was_steadied)) add_up_steadying();
      start_sweeps(round == 1, factored);
      blocks([&](const Batch& /*batch*/, auto& block) {
        if (!factored) factor_branch(block);
        forward_branch<false>(context_, block);
      });
      bool changed = false, will_steady = false;
      blocks_backward([&](const Batch& /*batch*/, auto& block) {
        backward_branch<false>(context_, block);
        changed |= round < tuning::max_rounds && revise_branch(context_, block, round);
        will_steady |= block.steadied;
      });
      if (!changed) break;
      steadied = will_steady;
      factored = false;
    }
    for_nodes([&](Nodes& nodes) {
      const Velocity velocity = nodes.steadied() + nodes.change();
      write<&SolverBody::velocity>(context_, nodes.slot, velocity);
      nodes.added = velocity - nodes.free;
    });
  }

  void relax() const {
    for_nodes([&](Nodes& nodes) {
      nodes.filtered = nodes.free = read<&SolverBody::velocity>(context_, nodes.slot);
      nodes.impulse = {};
    });
    blocks([&](const Batch& /*batch*/, auto& block) { forward_branch<true>(context_, block); });
    blocks_backward([&](const Batch& /*batch*/, auto& block) { backward_branch<true>(context_, block); });
    for_nodes([&](Nodes& nodes) {
      const Velocity change = nodes.change();
      write<&SolverBody::velocity>(context_, nodes.slot, nodes.free + change);
      nodes.added = nodes.added + change;
    });
  }

  /// A body whose motion overflows is put back where it was, so the rest of its tree must be too.
  void spread_overflows() const {
    bool spreads = false;
    for_nodes([&](const Nodes& nodes) { spreads |= overflows(nodes.slot) != 0; });
    if (!spreads) return;
    const auto spread = [&](const Batch& batch, auto& block) {
      const uint32_t faults = block.anchored ? 0 : overflows(block.slot[child]) | overflows(block.slot[parent]);
      for (uint32_t lane = 0; lane < batch.count; ++lane) {
        for (int side = 0; side < 2 && (faults >> lane & 1) != 0; ++side)
          context_.solver_bodies[block.slot[side][lane]].velocity.linear.x = infinity;
      }
    };
    blocks(spread);
    blocks_backward(spread);
  }

 private:
  /// A bit for each lane.
  [[nodiscard]] uint32_t overflows(const uint32_t* slot) const {
    return bits(~stays_finite(read<&SolverBody::velocity>(context_, slot), gather(context_.frames, slot).root,
                              gather(context_.progress, slot)));
  }

  [[nodiscard]] TUMBLE_INLINE Nodes*& first_nodes() const {
    Nodes** first = nullptr;
    visit_block<TreeBlock>(context_, bundle_.first_batch,
                           [&](const Batch& /*batch*/, TreePart& block) { first = &block.first_nodes; });
    return *first;
  }
  template <class Visit>
  TUMBLE_INLINE void for_nodes(const Visit& visit) const {
    for (Nodes* nodes = first_nodes(); nodes != nullptr; nodes = nodes->next) visit(*nodes);
  }
  template <class Visit>
  TUMBLE_INLINE void blocks(const Visit& visit) const {
    for_blocks<TreeBlock>(context_, bundle_.first_batch, bundle_.end_batch, visit);
  }
  template <class Visit>
  TUMBLE_INLINE void blocks_backward(const Visit& visit) const {
    for (uint32_t index = bundle_.end_batch; index-- > bundle_.first_batch;)
      visit_block<TreeBlock>(context_, index, visit);
  }

  void add_up_steadying() const {
    for_nodes([](Nodes& nodes) { nodes.steadying = 1.0f; });
    blocks([](const Batch& /*batch*/, TreePart& block) {
      if (!block.steadied) return;
      if (block.children.count > 0) block.children.steadying = block.children.steadying + block.steadying[child];
      Uncleared<Wide> room;
      Wide& above = block.parents.get(&Nodes::steadying, room);
      above = above + block.steadying[parent];
      block.parents.put(&Nodes::steadying, above);
    });
    for_nodes([](Nodes& nodes) { nodes.spin_mobility = Wide(1.0f) / nodes.steadying; });
  }

  TUMBLE_INLINE void start_sweeps(bool first, bool factored) const {
    for_nodes([&](Nodes& nodes) {
      if (first) nodes.free = read<&SolverBody::velocity>(context_, nodes.slot) - nodes.added;
      nodes.filtered = nodes.steadied();
      nodes.impulse = {};
      if (!factored) set_diagonal(nodes.mobility, nodes.inverse_mass, nodes.spin_mobility);
    });
  }

  const JointContext& context_;
  const Bundle& bundle_;
};

void prepare_trees(const JointPass& pass) { BundleSolver(pass.context, pass.begin).prepare(); }
// The contacts must not see links fall apart, as they would after a kick that repeats no joint's impulse.
void start_trees(const JointPass& pass) { BundleSolver(pass.context, pass.begin).solve(0, false); }
void solve_trees(const JointPass& pass) {
  BundleSolver(pass.context, pass.begin).solve(pass.substep, pass.substep == 0);
}
void relax_trees(const JointPass& pass) {
  const BundleSolver solver(pass.context, pass.begin);
  solver.relax();
  if (pass.substep == pass.context.settings.substeps - 1) solver.spread_overflows();
}

void prepare_loops(const JointPass& pass) {
  for_blocks<LoopBlock>(pass.context, pass.begin, pass.end,
                        [&](const Batch& batch, auto& block) { prepare_loop(pass.context, batch, block); });
}
void solve_loops(const JointPass& pass) {
  for_blocks<LoopBlock>(pass.context, pass.begin, pass.end,
                        [&](const Batch& /*batch*/, auto& block) { solve_loop(pass.context, block, pass.substep); });
}
void relax_loops(const JointPass& pass) {
  for_blocks<LoopBlock>(pass.context, pass.begin, pass.end,
                        [&](const Batch& /*batch*/, auto& block) { relax_loop(pass.context, block); });
}

bool measure_loops(const JointPass& pass) {
  const JointContext& context = pass.context;
  Wide worst = 0.0f;
  for_blocks<LoopBlock>(context, pass.begin, pass.end, [&](const Batch& batch, auto& block) {
    const Wide error = measure_loop(context, block);
    store_lanes(error, context.errors + batch.first, batch.count);
    worst = select(error > worst, error, worst);
  });
  return any(worst > context.alarm);
}

template <class Visit>
TUMBLE_INLINE void for_links(const JointPass& pass, const Visit& visit) {
  for_blocks<TreeBlock>(pass.context, pass.begin, pass.end, visit);
}
void prepare_links(const JointPass& pass) {
  for_links(pass, [&](const Batch& batch, auto& block) { prepare_branch(pass.context, batch, block); });
}
void guess_links(const JointPass& pass) {
  for_links(pass, [&](const Batch& /*batch*/, auto& block) { guess_branch(pass.context, block, pass.substep); });
}
void give_links(const JointPass& pass, bool relaxing) {
  for_links(pass, [&](const Batch& batch, auto& block) { give_rows(pass.context, batch, block, relaxing); });
}
bool revise_links(const JointPass& pass, int round) {
  bool changed = false;
  for_links(pass, [&](const Batch& batch, auto& block) {
    take_rows<false>(pass.context, batch, block);
    changed |= round < tuning::max_rounds && revise_branch(pass.context, block, round);
  });
  return changed;
}
void relax_links(const JointPass& pass) {
  for_links(pass, [&](const Batch& batch, auto& block) { take_rows<true>(pass.context, batch, block); });
}
void measure_links(const JointPass& pass) {
  const JointContext& context = pass.context;
  for_links(pass, [&](const Batch& batch, auto& block) {
    const Wide error = load_on(context.settings, block) * context.settings.loop_softness.give / block.allowed;
    store_lanes(error, context.errors + batch.first, batch.count);
  });
}

template <template <RowForm> class Block>
void finish(const JointPass& pass) {
  for_blocks<Block>(pass.context, pass.begin, pass.end,
                    [&](const Batch& batch, auto& block) { finish_block(pass.context, {pass.context, batch}, block); });
}

}  // namespace

extern const JointKernels joint_kernels{
    lanes,
    {{sizeof(LoopBlock<RowForm::Pivot>), 0, sizeof(LoopBlock<RowForm::General>)},
     prepare_loops,
     solve_loops,
     relax_loops,
     finish<LoopBlock>},
    {{sizeof(TreeBlock<RowForm::Pivot>), sizeof(TreeBlock<RowForm::Pinned>), sizeof(TreeBlock<RowForm::General>)},
     prepare_trees,
     solve_trees,
     relax_trees,
     finish<TreeBlock>},
    {{sizeof(TreeBlock<RowForm::Pivot>), sizeof(TreeBlock<RowForm::Pinned>), sizeof(TreeBlock<RowForm::General>)},
     prepare_links,
     guess_links,
     relax_links,
     finish<TreeBlock>},
    start_trees,
    measure_loops,
    give_links,
    revise_links,
    measure_links};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
