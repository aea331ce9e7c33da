// The passes over joints in a substep. Trees are solved exactly by two sweeps, from the leaves and back, and again for
// as long as that shows that some motor or limit was guessed wrong.
#include "dynamics/joints/wide/branches.hpp"
#include "dynamics/joints/wide/loops.hpp"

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

/// One body's velocity with its padding, in as few registers as it fits.
struct Packed {
  using Part = std::conditional_t<dim == 2, UpToFour, UpToEight>;
  static constexpr int floats = sizeof(VelocityOf<float>) / sizeof(float), parts = floats / Part::lanes;
  Part at[parts];

  template <class Make>
  TUMBLE_INLINE static Packed make(const Make& part) {
    Packed packed;
    TUMBLE_UNROLL
    for (int i = 0; i < parts; ++i) packed.at[i] = part(i);
    return packed;
  }
  TUMBLE_INLINE static Packed zero() {
    return make([](int /*i*/) { return Part(0.0f); });
  }
  TUMBLE_INLINE static Packed of(const VelocityOf<float>& velocity) {
    return make([&](int i) { return Part::load(reinterpret_cast<const float*>(&velocity) + i * Part::lanes); });
  }
  TUMBLE_INLINE void store(float* to) const {
    TUMBLE_UNROLL
    for (int i = 0; i < parts; ++i) at[i].store(to + i * Part::lanes);
  }
  TUMBLE_INLINE void store(VelocityOf<float>& velocity) const { store(reinterpret_cast<float*>(&velocity)); }
  TUMBLE_INLINE friend Packed operator+(const Packed& a, const Packed& b) {
    return make([&](int i) { return a.at[i] + b.at[i]; });
  }
  TUMBLE_INLINE friend Packed operator-(const Packed& a, const Packed& b) {
    return make([&](int i) { return a.at[i] - b.at[i]; });
  }
  TUMBLE_INLINE friend Packed operator*(const Packed& a, const Packed& b) {
    return make([&](int i) { return a.at[i] * b.at[i]; });
  }
};

class BundleSolver {
 public:
  TUMBLE_INLINE BundleSolver(const JointContext& context, uint32_t index)
      : context_(context), bundle_(context.bundles[index]) {}

  void prepare() const {
    for_nodes([&](uint32_t slot, SolverBody& /*body*/, JointNode& node) {
      Packed::zero().store(node.own);
      for (int i = 0; i < freedoms; ++i) freedom(node.own, i) = i < dim ? context_.frames[slot].inverse_mass[i] : 1;
      Packed::zero().store(node.added);
    });
    blocks([&](const Batch& batch, auto& block) { prepare_branch(context_, batch, block); });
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
      start_sweeps(steadied, factored);
      blocks([&](const Batch& /*batch*/, auto& block) {
        if (!factored) factor_branch(context_, block);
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
    for_nodes([&](uint32_t /*slot*/, SolverBody& body, JointNode& node) {
      const Packed free = Packed::of(body.velocity) - Packed::of(node.added);
      const Packed velocity = (steadied ? damped(node, free) : free) + Packed::of(node.own) * Packed::of(node.impulse);
      velocity.store(body.velocity);
      (velocity - free).store(node.added);
    });
  }

  void relax() const {
    for_nodes([](uint32_t /*slot*/, SolverBody& body, JointNode& node) {
      Packed::of(body.velocity).store(node.filtered);
      Packed::zero().store(node.impulse);
    });
    blocks([&](const Batch& /*batch*/, auto& block) { forward_branch<true>(context_, block); });
    blocks_backward([&](const Batch& /*batch*/, auto& block) { backward_branch<true>(context_, block); });
    for_nodes([](uint32_t /*slot*/, SolverBody& body, JointNode& node) {
      const Packed change = Packed::of(node.own) * Packed::of(node.impulse);
      (Packed::of(body.velocity) + change).store(body.velocity);
      (Packed::of(node.added) + change).store(node.added);
    });
  }

  /// A body whose motion overflows is put back where it was, so the rest of its tree must be too.
  void spread_overflows() const {
    const auto overflows = [&](uint32_t slot) {
      const VelocityOf<float>& velocity = context_.solver_bodies[slot].velocity;
      const float turning = length_squared(context_.frames[slot].root.spin(velocity.spin));
      const float size = length_squared(context_.progress[slot].rotation);
      const float travel = length_squared(context_.progress[slot].shift) + size + 1 / size;
      return !(length_squared(velocity.linear) + turning + travel < 1e30f);
    };
    bool spreads = false;
    for_nodes([&](uint32_t slot, SolverBody& /*body*/, JointNode& /*node*/) { spreads |= overflows(slot); });
    if (!spreads) return;
    const auto spread = [&](const Batch& batch, auto& block) {
      for (uint32_t lane = 0; lane < batch.count && !block.anchored; ++lane) {
        const uint32_t a = block.slot[child][lane], b = block.slot[parent][lane];
        if (!overflows(a) && !overflows(b)) continue;
        for (const uint32_t slot : {a, b}) context_.solver_bodies[slot].velocity.linear.x = infinity;
      }
    };
    blocks(spread);
    blocks_backward(spread);
  }

 private:
  template <class Visit>
  TUMBLE_INLINE void for_nodes(const Visit& visit) const {
    JointNode* nodes = context_.nodes;
    SolverBody* bodies = context_.solver_bodies;
    const uint32_t* end = context_.node_slots + bundle_.end_node;
    for (const uint32_t* next = context_.node_slots + bundle_.first_node; next != end; ++next) {
      const uint32_t slot = *next;
      visit(slot, bodies[slot], nodes[slot]);
    }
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

  /// A velocity, less what the body's steadying takes of its spin.
  TUMBLE_INLINE static Packed damped(const JointNode& node, const Packed& velocity) {
    const Packed own = Packed::of(node.own);
    constexpr float spins[8] = {0, 0, dim == 2 ? 1 : 0, 1, 1, 1, 1, 1};
    return Packed::make([&](int i) {
      using Part = Packed::Part;
      return select(Part::load(spins + i * Part::lanes) > Part(0.0f), velocity.at[i] * own.at[i], velocity.at[i]);
    });
  }

  void add_up_steadying() const {
    float* sums = context_.steadying;
    for_nodes([&](uint32_t slot, SolverBody& /*body*/, JointNode& /*node*/) { sums[slot] = 1; });
    blocks([&](const Batch& batch, auto& block) {
      for (int side = block.anchored ? parent : child; side < 2 && block.steadied; ++side) {
        float own[lanes];
        block.steadying[side].store(own);
        for (uint32_t lane = 0; lane < batch.count; ++lane) sums[block.slot[side][lane]] += own[lane];
      }
    });
    for_nodes([&](uint32_t slot, SolverBody& /*body*/, JointNode& node) {
      const float spin = 1 / sums[slot];
      for (int i = dim; i < freedoms; ++i) freedom(node.own, i) = spin;
    });
  }

  TUMBLE_INLINE void start_sweeps(bool steadied, bool factored) const {
    for_nodes([=](uint32_t /*slot*/, SolverBody& body, JointNode& node) {
      const Packed free = Packed::of(body.velocity) - Packed::of(node.added);
      (steadied ? damped(node, free) : free).store(node.filtered);
      Packed::zero().store(node.impulse);
      if (factored) return;
      auto* entries = reinterpret_cast<float*>(&node.mobility);
      Packed::of(node.own).store(entries);
      TUMBLE_UNROLL
      for (size_t i = Packed::floats; i < sizeof node.mobility / sizeof(float); i += Packed::floats)
        Packed::zero().store(entries + i);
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
    start_trees,
    measure_loops};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
