#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "dagwright/kernel.hpp"

// What the hand-written and the C++ API versions of the shipped workloads share.

namespace dagwright::benchmarks {

inline constexpr std::uint64_t launches = 10'000;
inline constexpr std::uint64_t round_trips = 1'000;
inline constexpr std::uint64_t md_steps = 1'000;
inline constexpr std::uint64_t md_steps_per_wait = 100;
inline constexpr std::size_t md_positions_bytes = std::size_t{1} << 20;

inline std::string update_source(const std::string& name) {
  return R"(extern "C" __global__ void )" + name +
         "(unsigned long long* word, unsigned long long amount) { if (threadIdx.x == 0) *word += amount; }";
}

inline std::string spin_source(const std::string& name) {
  return R"(extern "C" __global__ void )" + name +
         R"((unsigned long long* sum, unsigned long long amount, unsigned long long time_ns) {
  const auto now = [] { unsigned long long time; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)); return time; };
  for (const unsigned long long start = now(); now() - start < time_ns;) {}
  if (blockIdx.x == 0 && threadIdx.x == 0) atomicAdd(sum, amount);
})";
}

/// One command of `md-step.yaml` at size 2. Each of the three streams has one event, which it records where
/// `signals`.
struct MdCommand {
  static constexpr int no_stream = -1;

  int stream;
  std::uint64_t time_ns;
  double share;
  int waits_for = no_stream;
  bool signals = false;
  std::size_t fill_bytes = 0;  ///< If not 0, it is a fill.

  LaunchShape shape(std::uint32_t resident_threads) const {
    return {{static_cast<std::uint32_t>(std::lround(share * resident_threads / 256))}, {256}};
  }
};

inline constexpr std::array<MdCommand, 18> md_step{{{0, 1800, 0.3, 2},
                                                    {1, 400, 0.3, 2},
                                                    {1, 1200, 0.3},
                                                    {1, 8000, 0.9},
                                                    {0, 540, 0.2},
                                                    {0, 540, 0.2},
                                                    {0, 540, 0.2},
                                                    {0, 200, 0.2},
                                                    {0, 540, 0.2},
                                                    {0, 540, 0.2},
                                                    {0, 540, 0.2},
                                                    {0, 660, 0.3, MdCommand::no_stream, true},
                                                    {1, 80, 0.3, 0, true},
                                                    {.stream = 0, .fill_bytes = 4 * md_positions_bytes},
                                                    {.stream = 1, .fill_bytes = md_positions_bytes},
                                                    {2, 140, 0.3, 1},
                                                    {2, 440, 0.3},
                                                    {2, 180, 0.3, MdCommand::no_stream, true}}};

}  // namespace dagwright::benchmarks
