// Times the `default` policy beside bare CUDA driver calls, interleaved in one process, and prints ratios.
// Every run has a new runtime, so it pays for its own threads and graphs.

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/scenarios/player.hpp"

namespace {

using namespace dagwright;

constexpr int rounds = 21;

constexpr const char* update_source =
    R"(extern "C" __global__ void update(unsigned long long* word, unsigned long long amount) { *word += amount; })";

/// The same kernel for the bare loop.
constexpr const char* update_ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry update(.param .u64 word, .param .u64 amount) {
  .reg .u64 %address, %amount, %value;
  ld.param.u64 %address, [word];
  ld.param.u64 %amount, [amount];
  ld.global.u64 %value, [%address];
  add.u64 %value, %value, %amount;
  st.global.u64 [%address], %value;
  ret;
}
)";

struct Workload {
  const char* name;
  std::uint64_t kernels;
  bool waits_for_each;
};

void check(CUresult result) {
  if (result != CUDA_SUCCESS)
    throw DeviceError(fmt::format("a CUDA call failed with error {}", static_cast<int>(result)));
}

double time_ns(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

class BareDriver {
 public:
  BareDriver() {
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoadData(&module, update_ptx));
    check(cuModuleGetFunction(&function_, module, "update"));
    check(cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
    check(cuMemAlloc(&word_, sizeof(std::uint64_t)));
  }

  double run(const Workload& workload) {
    return time_ns([&] {
      for (std::uint64_t amount = 0; amount < workload.kernels; ++amount) {
        std::array<void*, 2> arguments{&word_, &amount};
        check(cuLaunchKernel(function_, 1, 1, 1, 32, 1, 1, 0, stream_, arguments.data(), nullptr));
        if (workload.waits_for_each) check(cuStreamSynchronize(stream_));
      }
      check(cuStreamSynchronize(stream_));
    });
  }

 private:
  CUfunction function_ = nullptr;
  CUstream stream_ = nullptr;
  CUdeviceptr word_ = 0;
};

double through_player(Machine& machine, const Workload& workload) {
  const auto scenario = scenarios::load_scenario(workload.name, {{"n", std::to_string(workload.kernels)}});
  Runtime runtime = machine.make_runtime();
  const scenarios::PlayResult result = play(scenario, runtime);
  if (!result.wrong_data.empty()) throw Error(result.wrong_data);
  return static_cast<double>(result.elapsed_ns);
}

double through_api(Machine& machine, const Workload& workload) {
  Runtime runtime = machine.make_runtime();
  const Queue queue = runtime.make_queue();
  const Buffer buffer = runtime.make_buffer(sizeof(std::uint64_t));
  const Kernel update = runtime.make_kernel({.name = "update", .cuda_source = update_source});
  buffer.reserve_on({});
  update.build({});
  const double elapsed_ns = time_ns([&] {
    for (std::uint64_t amount = 0; amount < workload.kernels; ++amount) {
      queue.submit(CommandGroup::launch(update, {{1}, {32}}).argument(read_write(buffer)).argument(amount));
      if (workload.waits_for_each) queue.wait();
    }
    queue.wait();
  });
  if (*buffer.acquire(AccessMode::read).data<std::uint64_t>() !=
      workload.kernels * (workload.kernels - 1) / 2) {
    throw Error("the sum is wrong");
  }
  return elapsed_ns;
}

void compare(Machine& machine, BareDriver& bare, const Workload& workload) {
  std::vector<double> bare_ns;
  std::vector<double> player_ratios;
  std::vector<double> api_ratios;
  for (int round = -1; round < rounds; ++round) {
    const double player = through_player(machine, workload);
    const double baseline = bare.run(workload);
    const double api = through_api(machine, workload);
    if (round < 0) continue;
    bare_ns.push_back(baseline);
    player_ratios.push_back(player / baseline);
    api_ratios.push_back(api / baseline);
  }
  fmt::print("{:12} {:8} {:12.2f} {:8.3f}x {:7.3f}x\n", workload.name, workload.kernels,
             median(bare_ns) / 1e3 / static_cast<double>(workload.kernels), median(player_ratios),
             median(api_ratios));
}

}  // namespace

int main() {
  try {
    Machine machine = open({.device = "cuda"});
    BareDriver bare;
    fmt::print("{}, medians of {} rounds\n{:12} {:>8} {:>12} {:>9} {:>8}\n", machine.describe().name, rounds,
               "workload", "kernels", "bare us each", "scenario", "C++ API");
    for (const Workload& workload :
         {Workload{"chain", 30, false}, Workload{"chain", 1'000, false}, Workload{"chain", 10'000, false},
          Workload{"chain", 100'000, false}, Workload{"round-trip", 1'000, true}}) {
      compare(machine, bare, workload);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
