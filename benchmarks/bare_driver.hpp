#pragma once

#include <cuda.h>

#include <array>
#include <vector>

#include "gpu_work.hpp"

namespace dagwright::benchmarks {

/// Hand-written CUDA driver code, which stands in for the GPU peers. Each call returns nanoseconds. What it
/// makes lasts until the process ends.
class BareDriver {
 public:
  explicit BareDriver(std::uint32_t resident_threads);

  double launch_loop();
  double launch_and_synchronise();
  double launch_and_host_function();
  double md_on_three_streams();

 private:
  void launch_update(CUdeviceptr word, std::uint64_t amount);
  void launch_md_command(std::size_t index, std::uint64_t step);

  std::uint32_t resident_threads_;
  CUfunction update_ = nullptr;
  std::vector<CUfunction> md_kernels_;
  std::array<CUstream, 3> streams_{};
  std::array<CUevent, 3> events_{};
  CUdeviceptr word_ = 0;
  std::array<CUdeviceptr, 3> arrays_{};  ///< One for each stream.
  void* pinned_ = nullptr;
};

}  // namespace dagwright::benchmarks
