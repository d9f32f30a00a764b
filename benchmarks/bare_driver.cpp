#include "bare_driver.hpp"

#include <nvrtc.h>

#include "rounds.hpp"

namespace dagwright::benchmarks {
namespace {

void check(int result) {
  if (result != 0) throw DeviceError("a CUDA call failed with error " + std::to_string(result));
}

CUfunction compile(const std::string& source, const std::string& name) {
  int major = 0;
  int minor = 0;
  check(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
  check(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
  const std::string architecture = "-arch=sm_" + std::to_string(10 * major + minor);
  const char* const option = architecture.c_str();
  nvrtcProgram program = nullptr;
  std::size_t size = 0;
  check(nvrtcCreateProgram(&program, source.c_str(), nullptr, 0, nullptr, nullptr));
  check(nvrtcCompileProgram(program, 1, &option));
  check(nvrtcGetCUBINSize(program, &size));
  std::string image(size, '\0');
  check(nvrtcGetCUBIN(program, image.data()));
  check(nvrtcDestroyProgram(&program));
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  check(cuModuleLoadData(&module, image.data()));
  check(cuModuleGetFunction(&function, module, name.c_str()));
  return function;
}

}  // namespace

BareDriver::BareDriver(std::uint32_t resident_threads) : resident_threads_(resident_threads) {
  CUcontext context = nullptr;
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  update_ = compile(update_source("update"), "update");
  while (md_kernels_.size() < md_step.size()) md_kernels_.push_back(compile(spin_source("spin"), "spin"));
  int least = 0;
  int greatest = 0;
  check(cuCtxGetStreamPriorityRange(&least, &greatest));
  for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
    check(cuStreamCreateWithPriority(&streams_.at(stream), CU_STREAM_NON_BLOCKING,
                                     stream == 1 ? least : greatest));
    check(cuEventCreate(&events_.at(stream), CU_EVENT_DISABLE_TIMING));
    check(cuMemAlloc(&arrays_.at(stream), 4 * md_positions_bytes));
  }
  check(cuMemAlloc(&word_, sizeof(std::uint64_t)));
  check(cuMemHostAlloc(&pinned_, md_positions_bytes, CU_MEMHOSTALLOC_DEVICEMAP));
}

void BareDriver::launch_update(CUdeviceptr word, std::uint64_t amount) {
  std::array<void*, 2> arguments{&word, &amount};
  check(cuLaunchKernel(update_, 1, 1, 1, 32, 1, 1, 0, streams_[1], arguments.data(), nullptr));
}

double BareDriver::launch_loop() {
  return time_ns([&] {
    for (std::uint64_t amount = 0; amount < launches; ++amount) launch_update(word_, amount);
    check(cuStreamSynchronize(streams_[1]));
  });
}

double BareDriver::launch_and_synchronise() {
  return time_ns([&] {
    for (std::uint64_t amount = 0; amount < round_trips; ++amount) {
      launch_update(word_, amount);
      check(cuStreamSynchronize(streams_[1]));
    }
  });
}

double BareDriver::launch_and_host_function() {
  return time_ns([&] {
    for (std::uint64_t amount = 0; amount < round_trips; ++amount) {
      launch_update(reinterpret_cast<CUdeviceptr>(pinned_), amount);
      check(cuLaunchHostFunc(streams_[1], [](void* word) { ++*static_cast<std::uint64_t*>(word); }, pinned_));
    }
    check(cuStreamSynchronize(streams_[1]));
  });
}

void BareDriver::launch_md_command(std::size_t index, std::uint64_t step) {
  MdCommand command = md_step.at(index);
  CUstream stream = streams_.at(command.stream);
  if (command.waits_for != MdCommand::no_stream)
    check(cuStreamWaitEvent(stream, events_.at(command.waits_for), 0));
  if (command.fill_bytes != 0)
    return check(cuMemsetD8Async(arrays_.at(command.stream), 0, command.fill_bytes, stream));
  const LaunchShape shape = command.shape(resident_threads_);
  std::array<void*, 3> arguments{&word_, &step, &command.time_ns};
  check(cuLaunchKernel(md_kernels_[index], shape.grid.x, 1, 1, shape.block.x, 1, 1, 0, stream,
                       arguments.data(), nullptr));
  if (command.signals) check(cuEventRecord(events_.at(command.stream), stream));
}

double BareDriver::md_on_three_streams() {
  return time_ns([&] {
    for (std::uint64_t step = 1; step <= md_steps; ++step) {
      for (std::size_t index = 0; index < md_step.size(); ++index) launch_md_command(index, step);
      if (step % md_steps_per_wait != 0) continue;
      check(cuMemcpyDtoHAsync(pinned_, arrays_[2], md_positions_bytes, streams_[2]));
      check(cuStreamSynchronize(streams_[2]));
    }
    for (CUstream stream : streams_) check(cuStreamSynchronize(stream));
  });
}

}  // namespace dagwright::benchmarks
