// How near the solver comes to the CPU's limits with AVX2: the time of a substep in a pyramid, beside the greatest
// rates of arithmetic and of reading as much memory. With a number of substeps it only steps, for a tool that counts.
#include <immintrin.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "dynamics/solver/contacts/kernels.hpp"
#include "tumble/tumble.hpp"

namespace tumble::core::TUMBLE_DIM {
namespace {

template <class Work>
double least_seconds(int runs, const Work& work) {
  double least = infinity;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

/// Half additions and half multiplications, since the engine fuses none.
__attribute__((target("avx2"))) void calculate(int rounds) {
  __m256 values[14], one = _mm256_set1_ps(1);
  TUMBLE_UNROLL
  for (int i = 0; i < 14; ++i) values[i] = one;  // Unrolled, so that they stay in registers.
  asm volatile("" : "+x"(one));
  for (int round = 0; round < rounds; ++round) {
    TUMBLE_UNROLL
    for (int i = 0; i < 14; ++i) {
      values[i] = i % 2 == 0 ? values[i] + one : values[i] * one;
      asm volatile("" : "+x"(values[i]));
    }
  }
}

__attribute__((target("avx2"))) void read_all(const std::vector<float>& numbers) {
  for (size_t first = 0; first + 32 <= numbers.size(); first += 32) {
    TUMBLE_UNROLL
    for (size_t i = 0; i < 32; i += 8) asm volatile("" : : "x"(_mm256_loadu_ps(&numbers[first + i])));
  }
}

nd::World<dim> pyramid(int substeps) {
  nd::World<dim> world({.substeps = substeps, .sleep = false, .simd = Simd::Avx2});
  world.add_body({.type = BodyType::Static}).add_collider(nd::Shape<dim>::plane());
  const auto box = nd::Shape<dim>::box(Vec::all(1));
  const int base = dim == 2 ? 100 : 60;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i) world.add_body({.position = {i + row / 2.0, row + 0.5}}).add_collider(box);
  }
  for (int step = 0; step < 4; ++step) world.step();
  return world;
}

void measure() {
  nd::World<dim> few = pyramid(4), many = pyramid(20);
  const double substep = (least_seconds(200, [&] { many.step(); }) - least_seconds(200, [&] { few.step(); })) / 16;
  const uint32_t contacts = many.stats().awake_contacts;
  const size_t block = contact_kernels_for(Simd::Avx2).block_size / 8;
  const std::vector<float> numbers(block * contacts / sizeof(float));
  std::printf("%u contacts of %zu bytes; a substep takes %.1f ns a contact\n", contacts, block,
              substep / contacts * 1e9);
  std::printf("reading them twice takes %.1f ns a contact\n",
              2e9 * least_seconds(200, [&] { read_all(numbers); }) / contacts);
  std::printf("an 8-lane operation takes %.3f ns\n", 1e9 * least_seconds(200, [] { calculate(10000); }) / 140000);
}

}  // namespace
}  // namespace tumble::core::TUMBLE_DIM

int main(int argc, char** argv) {
  using namespace tumble::core::TUMBLE_DIM;
  if (argc > 1)
    pyramid(int(std::strtol(argv[1], nullptr, 10)));
  else
    measure();
}
