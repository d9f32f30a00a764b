// Doubles a vector ten times on the device named by the first argument, and checks the result.

#include <algorithm>
#include <cstdio>
#include <dagwright/dagwright.hpp>
#include <vector>

using namespace dagwright;

namespace {

constexpr std::uint32_t blocks = 16;
constexpr std::uint32_t threads = 64;

KernelDefinition scale_kernel() {
  return {.name = "scale",
          .cuda_source =
              "__global__ void scale(float* x, float by) { x[blockIdx.x * blockDim.x + threadIdx.x] *= by; }",
          .opencl_source = "__kernel void scale(__global float* x, float by) { x[get_global_id(0)] *= by; }",
          .host = [](const LaunchShape& shape, const Arguments& arguments) {
            auto* const x = arguments.get<float*>(0);
            for (std::uint32_t i = 0; i < shape.grid.x * shape.block.x; ++i) x[i] *= arguments.get<float>(1);
          }};
}

}  // namespace

int main(int count, char** words) {
  std::vector<float> values(std::size_t{blocks} * threads, 1.0F);
  try {
    Machine machine = open({.device = count > 1 ? words[1] : "sim"});
    machine.run([&](Runtime& runtime) {
      const Queue queue = runtime.make_queue();
      const Kernel scale = runtime.make_kernel(scale_kernel());
      Buffer x = runtime.make_buffer(values.size() * sizeof(float), values.data());
      for (int round = 0; round < 10; ++round) {
        queue.submit(
            CommandGroup::launch(scale, {{blocks}, {threads}}).argument(read_write(x)).argument(2.0F));
      }
      x.destroy();  // Waits for the kernels, and writes back to `values`.
    });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  const bool right = std::ranges::all_of(values, [](float value) { return value == 1024.0F; });
  std::puts(right ? "every value is 1024" : "wrong values");
  return right ? 0 : 1;
}
