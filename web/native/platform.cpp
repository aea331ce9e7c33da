// What the engine asks of its platform, in place of src/base/platform.cpp and src/base/memory.cpp.
#include "base/platform.hpp"

#include "base/memory.hpp"
#include "wire.hpp"

namespace tumble::core {

void print_misuse(std::string_view call, std::string_view cause) { web::refuse(call, cause); }

std::string short_text(double number) {
  web::js::spell(number);
  return std::string(web::next_bytes());
}

// Reading the clock from JavaScript makes garbage, so it waits until somebody asks for the timings.
double milliseconds_now() { return web::host().timing != 0 ? web::js::now() : 0; }

uint64_t next_stamp() { return ++web::host().last_stamp; }

void* allocate(size_t size, size_t alignment) { return ::operator new(size, std::align_val_t(alignment)); }
void deallocate(void* block, size_t /*alignment*/) { ::operator delete(block); }

}  // namespace tumble::core
