// The passes over joints in a substep. As for contacts, a soft solve comes before the drift and a rigid one after it.
#include "dynamics/solver/joint_block.hpp"
#include "dynamics/solver/joint_pivot.hpp"

namespace tumble::core::TUMBLE_DIM::TUMBLE_SET {
namespace {

static_assert(alignof(PivotBlock) == alignof(RowBlock));

/// Walks the blocks of a pass. Those of both sizes lie end to end.
class Blocks {
 public:
  TUMBLE_INLINE explicit Blocks(const Pass& pass) : row_batches_(pass.context.joint_row_batches) {
    const size_t before = row_batches_[pass.begin] - row_batches_[0];
    place_ = static_cast<char*>(pass.context.joint_blocks) + before * sizeof(RowBlock) +
             (pass.begin - before) * sizeof(PivotBlock);
  }

  [[nodiscard]] TUMBLE_INLINE bool has_pivots(uint32_t index) const {
    return row_batches_[index + 1] == row_batches_[index];
  }
  template <class Block>
  TUMBLE_INLINE Block& next() {
    place_ += sizeof(Block);
    return *reinterpret_cast<Block*>(place_ - sizeof(Block));
  }

 private:
  const uint32_t* row_batches_;
  char* place_;
};

void prepare(const Pass& pass) {
  const SolverContext context = pass.context;
  Blocks blocks(pass);
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    if (blocks.has_pivots(index))
      prepare_pivot(context, {context, index}, blocks.next<PivotBlock>());
    else
      prepare_rows(pass.context, {context, index}, blocks.next<RowBlock>());
  }
}

void solve(const Pass& pass) {
  const SolverContext context = pass.context;
  Blocks blocks(pass);
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    if (blocks.has_pivots(index))
      solve_pivot<false>(context, blocks.next<PivotBlock>());
    else
      solve_rows(pass.context, blocks.next<RowBlock>());
  }
}

void relax(const Pass& pass) {
  const SolverContext context = pass.context;
  const float seconds = context.settings.substep * float(pass.substep + 1);
  Blocks blocks(pass);
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    if (blocks.has_pivots(index))
      relax_pivot(context, blocks.next<PivotBlock>(), seconds);
    else
      relax_rows(pass.context, blocks.next<RowBlock>(), seconds);
  }
}

void finish(const Pass& pass) {
  const SolverContext context = pass.context;
  Blocks blocks(pass);
  for (uint32_t index = pass.begin, end = pass.end; index < end; ++index) {
    if (blocks.has_pivots(index))
      finish_pivot(context, blocks.next<PivotBlock>());
    else
      finish_rows(pass.context, {context, index}, blocks.next<RowBlock>());
  }
}

}  // namespace

extern const JointKernels joint_kernels{sizeof(PivotBlock), sizeof(RowBlock), prepare, solve, relax, finish};

}  // namespace tumble::core::TUMBLE_DIM::TUMBLE_SET
