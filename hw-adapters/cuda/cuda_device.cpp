#include "cuda_device.hpp"

#include <array>

#include "cuda_compiler.hpp"
#include "dagwright/error.hpp"
#include "disk_cache.hpp"

namespace dagwright::hw::cuda {
namespace {

LoadedKernel describe(CUfunction function, const std::string& name, bool launches_early) {
  LoadedKernel loaded{function, name, {}, launches_early};
  // The driver gives no count, but refuses an index past the last parameter.
  for (std::size_t offset = 0, size = 0;
       cuFuncGetParamInfo(function, loaded.parameter_sizes.size(), &offset, &size) == CUDA_SUCCESS;) {
    loaded.parameter_sizes.push_back(size);
  }
  return loaded;
}

}  // namespace

void throw_failure(CUresult result, const char* call) {
  const char* name = "an unknown error";
  const char* text = "";
  cuGetErrorName(result, &name);
  cuGetErrorString(result, &text);
  throw DeviceError(std::string(call) + " failed with " + (name != nullptr ? name : std::to_string(result)) +
                    ": " + (text != nullptr ? text : ""));
}

void LoadedKernel::check_arguments(const Arguments& arguments) const {
  bool matches = arguments.count() == parameter_sizes.size();
  for (std::size_t index = 0; matches && index < arguments.count(); ++index) {
    matches = arguments.size(index) == parameter_sizes[index];
  }
  if (!matches)
    throw DeviceError("the number or sizes of the arguments differ from kernel " + name + "'s parameters");
}

Device::Device(int ordinal) {
  check(cuDeviceGet(&device_, ordinal), "cuDeviceGet");
  check(cuDevicePrimaryCtxRetain(&context_, device_), "cuDevicePrimaryCtxRetain");
}

Device::~Device() {
  {
    const ContextScope scope(context_);
    for (CUmodule module : modules_) cuModuleUnload(module);
  }
  cuDevicePrimaryCtxRelease(device_);
}

int Device::attribute(CUdevice_attribute which) const {
  int value = 0;
  check(cuDeviceGetAttribute(&value, which, device_), "cuDeviceGetAttribute");
  return value;
}

LoadedKernel Device::load(const KernelDefinition& kernel) {
  const ContextScope scope(context_);
  if (kernel.on_stream) return {.name = kernel.name, .on_stream = kernel.on_stream};
  if (kernel.native != nullptr) return describe(static_cast<CUfunction>(kernel.native), kernel.name, false);
  const std::pair key(kernel.name, kernel.cuda_source.empty() ? kernel.binary : kernel.cuda_source);
  if (key.second.empty())
    throw DeviceError("kernel " + kernel.name + " has no CUDA source, binary or native handle");
  const std::lock_guard lock(mutex_);
  const auto found = built_.find(key);
  return found != built_.end() ? found->second : built_.emplace(key, build(kernel)).first->second;
}

std::string Device::circumstances() const {
  std::array<char, 256> name{};
  int driver = 0;
  check(cuDeviceGetName(name.data(), name.size(), device_), "cuDeviceGetName");
  check(cuDriverGetVersion(&driver), "cuDriverGetVersion");
  return std::string(name.data()) + ", driver " + std::to_string(driver) + ", " + compiler_version();
}

LoadedKernel Device::build(const KernelDefinition& kernel) {
  if (kernel.cuda_source.empty())
    return describe(load_module(kernel.binary, kernel.name), kernel.name, false);
  const auto load = [&](const Image& image) {
    try {
      if (!image.early_ptx.empty())
        return describe(load_module(image.early_ptx, image.entry), kernel.name, true);
    } catch (const DeviceError&) {
      // A driver that is older than the toolkit refuses its PTX, but takes its cubin.
    }
    return describe(load_module(image.cubin, image.entry), kernel.name, false);
  };
  const int capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  const DiskEntry cached(kernel.cuda_source, {kernel.name, std::to_string(capability), circumstances()});
  try {
    if (const std::optional<std::string> stored = cached.read()) return load(Image::unpack(*stored));
  } catch (const DeviceError&) {
    // The driver has changed in a way that its version does not show.
  }
  const Image image = compile(kernel, capability);
  cached.write(image.pack());
  return load(image);
}

CUfunction Device::load_module(const std::string& image, const std::string& entry) {
  CUmodule module = nullptr;
  check(cuModuleLoadData(&module, image.c_str()), "cuModuleLoadData");
  modules_.push_back(module);
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, entry.c_str()), ("finding kernel " + entry).c_str());
  return function;
}

}  // namespace dagwright::hw::cuda
