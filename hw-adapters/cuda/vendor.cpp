#include "vendor.hpp"

#include <array>

namespace dagwright::hw::gpu::vendor {
namespace {

CUdevice device_at(int ordinal) {
  CUdevice device = 0;
  check(cuDeviceGet(&device, ordinal), "finding the device");
  return device;
}

}  // namespace

int count_devices() {
  int count = 0;
  Result result = cuInit(0);
  if (result == success) result = cuDeviceGetCount(&count);
  if (result != success) {
    throw DeviceError("no CUDA device (" + explain(result) +
                      "); it needs an NVIDIA GPU and its driver (Debian: nvidia-driver)");
  }
  return count;
}

DeviceFacts describe(int ordinal) {
  const CUdevice device = device_at(ordinal);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device), "describing the device");
    return static_cast<std::uint32_t>(value);
  };
  std::array<char, 256> device_name{};
  int driver = 0;
  std::size_t memory_bytes = 0;
  check(cuDeviceTotalMem(&memory_bytes, device), "describing the device");
  check(cuDeviceGetName(device_name.data(), device_name.size(), device), "describing the device");
  check(cuDriverGetVersion(&driver), "asking for the driver's version");
  const std::uint32_t capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                   attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  return {device_name.data(),
          "CUDA " + std::to_string(driver),
          attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
              attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
          {"--gpu-architecture=sm_" + std::to_string(capability)},
          attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          memory_bytes};
}

std::string explain(Result result) {
  const char* error = nullptr;
  const char* text = nullptr;
  cuGetErrorName(result, &error);
  cuGetErrorString(result, &text);
  return (error != nullptr ? error : std::to_string(result)) + ": " + (text != nullptr ? text : "");
}

Context open_context(int ordinal) {
  Context context = nullptr;
  check(cuDevicePrimaryCtxRetain(&context, device_at(ordinal)), "opening the device");
  return context;
}

void close_context(int ordinal) noexcept {
  if (CUdevice device = 0; cuDeviceGet(&device, ordinal) == success) cuDevicePrimaryCtxRelease(device);
}

void lift_limits(NativeFunction function, int ordinal) {
  int most = 0;
  int used = 0;
  check(
      cuDeviceGetAttribute(&most, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device_at(ordinal)),
      "describing the device");
  check(cuFuncGetAttribute(&used, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function), "describing a kernel");
  check(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most - used),
        "raising a kernel's limit on shared memory");
}

std::optional<std::vector<std::size_t>> parameter_sizes(Module /*module*/, NativeFunction function) {
  std::vector<std::size_t> sizes;
  // The driver gives no count, but refuses an index past the last parameter.
  for (std::size_t offset = 0, size = 0;
       cuFuncGetParamInfo(function, sizes.size(), &offset, &size) == success;)
    sizes.push_back(size);
  return sizes;
}

}  // namespace dagwright::hw::gpu::vendor
