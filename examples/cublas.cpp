// Calls cuBLAS on the runtime's stream, between kernels of our own, and checks the result.

#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "dagwright/dagwright.hpp"

namespace {

using namespace dagwright;

constexpr int count = 256;
constexpr int steps = 100;

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

/// Each step adds 1 to x, and then x to y.
void accumulate(Runtime& runtime, cublasHandle_t cublas, std::vector<float>& sums) {
  const Kernel increment = runtime.make_kernel(
      {.name = "increment", .cuda_source = "__global__ void increment(float* x) { x[threadIdx.x] += 1; }"});
  const Kernel add = runtime.make_kernel(
      {.name = "add", .on_stream = [cublas](void* stream, const Arguments& arguments) {
         const float one = 1;
         require(cublasSetStream(cublas, static_cast<cudaStream_t>(stream)));
         require(cublasSaxpy(cublas, count, &one, arguments.get<float*>(0), 1, arguments.get<float*>(1), 1));
       }});
  const Queue queue = runtime.make_queue();
  const Buffer x = runtime.make_buffer(count * sizeof(float));
  Buffer y = runtime.make_buffer(count * sizeof(float), sums.data());
  for (int step = 0; step < steps; ++step) {
    queue.submit(CommandGroup::launch(increment, {{1}, {count}}).argument(read_write(x)));
    queue.submit(CommandGroup::launch(add, {}).argument(read(x)).argument(read_write(y)));
  }
  y.destroy();
}

}  // namespace

int main() {
  try {
    Machine machine = open({.device = "cuda"});
    cublasHandle_t cublas = nullptr;
    require(cublasCreate(&cublas));
    std::vector<float> sums(count);
    machine.run([&](Runtime& runtime) { accumulate(runtime, cublas, sums); });
    require(cublasDestroy(cublas));
    const bool right = std::count(sums.begin(), sums.end(), 0.5F * steps * (steps + 1)) == count;
    std::puts(right ? "The sums are right." : "The sums are wrong.");
    return right ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 4;
  }
}
