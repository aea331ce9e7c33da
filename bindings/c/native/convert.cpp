#include "c/native/convert.hpp"

namespace tumble::bindings::c {

WorldLink* link_to_nothing() {
  // Its first user never lets go.
  static WorldLink link;
  return &link;
}

void refuse_handle(Call& call, uint64_t world) {
  if (world == 0) call.fail(TB_ERROR_NULL_HANDLE, "the handle is null");
  if (call.enter(world) == nullptr) call.fail(TB_ERROR_DESTROYED_WORLD, "its world has been destroyed");
  call.fail(TB_ERROR_STALE_HANDLE, "its object has been removed");
}

}  // namespace tumble::bindings::c
