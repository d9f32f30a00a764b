#include "vendor.hpp"

#include "vendor_compiler.hpp"

namespace dagwright::hw::gpu::vendor {

int count_devices() {
  int count = 0;
  if (const Result result = hipGetDeviceCount(&count); result != success || count == 0) {
    throw DeviceError("no HIP device (" + explain(result != success ? result : hipErrorNoDevice) +
                      "); it needs an AMD GPU, the amdgpu driver and access to /dev/kfd");
  }
  return count;
}

DeviceFacts describe(int ordinal) {
  hipDeviceProp_t device{};
  int driver = 0;
  check(hipGetDeviceProperties(&device, ordinal), "describing the device");
  check(hipDriverGetVersion(&driver), "asking for the driver's version");
  DeviceFacts facts{
      device.name, "HIP " + std::to_string(driver),
      static_cast<std::uint32_t>(device.multiProcessorCount * device.maxThreadsPerMultiProcessor)};
  if (is_on_nvidia) {
    facts.compiler_options = {"--gpu-architecture=compute_" +
                              std::to_string(10 * device.major + device.minor)};
  } else {
    // A kernel that counts cycles is told their rate, as under OpenCL.
    facts.compiler_options = {std::string("--offload-arch=") + device.gcnArchName,
                              "-DDAGWRIGHT_CLOCK_MHZ=" + std::to_string(device.clockRate / 1000)};
  }
  return facts;
}

std::string explain(Result result) {
  // Or the program's next check of the last error would take ours for its own.
  static_cast<void>(hipGetLastError());
  return std::string(hipGetErrorName(result)) + ": " + hipGetErrorString(result);
}

// AMD's GPUs have no such limit, and HIP has no call for it that takes a module's function.
void lift_limits(NativeFunction /*function*/, int /*ordinal*/) {}

std::optional<std::vector<std::size_t>> parameter_sizes(Module module, NativeFunction /*function*/) {
  Address list{};
  std::size_t bytes = 0;
  if (module == nullptr || hipModuleGetGlobal(&list, &bytes, module, rtc::parameter_sizes_symbol) != success)
    return std::nullopt;
  std::vector<unsigned> sizes(bytes / sizeof(unsigned));
  Result result = hipMemcpyDtoHAsync(sizes.data(), list, bytes, hipStreamPerThread);
  if (result == success) result = hipStreamSynchronize(hipStreamPerThread);
  check(result, "reading a kernel's parameters");
  return std::vector<std::size_t>(sizes.begin(), sizes.end() - 1);
}

}  // namespace dagwright::hw::gpu::vendor
