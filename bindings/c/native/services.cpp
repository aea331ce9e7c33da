#include "c/native/services.hpp"

#include <cstring>
#include <list>
#include <mutex>

#include "c/native/call.hpp"
#include "tumble/allocator.hpp"

namespace tumble::bindings::c {
namespace {

struct Jobs final : JobSystem {
  tb_JobSystem given;

  explicit Jobs(const tb_JobSystem& jobs) : given(jobs) {}
  void run(int count, Task task, void* context) override { given.run(given.context, count, task, context); }
};

struct Memory final : Allocator {
  tb_Allocator given;

  explicit Memory(const tb_Allocator& allocator) : given(allocator) {}
  void* allocate(size_t size, size_t alignment) override { return given.allocate(given.context, size, alignment); }
  void deallocate(void* block, size_t size, size_t alignment) override {
    given.deallocate(given.context, block, size, alignment);
  }
};

/// Nothing tells when the last user of one is gone, so each is made once and kept.
template <class Adapter, class Given>
Adapter* adapter_of(const Given& given) {
  static std::mutex lock;
  static auto& all = *new std::list<Adapter>;
  const std::scoped_lock locked(lock);
  for (Adapter& known : all) {
    if (std::memcmp(&known.given, &given, sizeof given) == 0) return &known;
  }
  return &all.emplace_back(given);
}

}  // namespace

JobSystem* to_jobs(const tb_JobSystem& jobs) { return jobs.run != nullptr ? adapter_of<Jobs>(jobs) : nullptr; }

tb_JobSystem from_jobs(const JobSystem* jobs) {
  return jobs != nullptr ? static_cast<const Jobs*>(jobs)->given : tb_JobSystem{};
}

}  // namespace tumble::bindings::c

tb_Error tb_set_allocator(const tb_Allocator* allocator) {
  using namespace tumble::bindings::c;
  return guard<void>(__func__, [&](Call& call) {
    if (allocator != nullptr && (allocator->allocate == nullptr || allocator->deallocate == nullptr))
      call.fail(TB_ERROR_BAD_ARGUMENT, "the allocator needs both its functions");
    tumble::set_allocator(allocator != nullptr ? adapter_of<Memory>(*allocator) : nullptr);
  });
}
