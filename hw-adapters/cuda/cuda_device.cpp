#include "cuda_device.hpp"

#include <nvrtc.h>

#include <array>
#include <memory>

#include "dagwright/error.hpp"
#include "early_launch.hpp"

namespace dagwright::hw::cuda {
namespace {

using cuda::check;

void check(nvrtcResult result, const char* call) {
  if (result != NVRTC_SUCCESS)
    throw DeviceError(std::string(call) + " failed: " + nvrtcGetErrorString(result));
}

struct ProgramDeleter {
  void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};

template <auto GetSize, auto Get>
std::string output_of(nvrtcProgram program) {
  std::size_t size = 0;
  check(GetSize(program, &size), "reading NVRTC's output");
  std::string output(size, '\0');
  check(Get(program, output.data()), "reading NVRTC's output");
  return output;
}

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
  if (kernel.native != nullptr) return describe(static_cast<CUfunction>(kernel.native), kernel.name, false);
  const std::pair key(kernel.name, kernel.cuda_source.empty() ? kernel.binary : kernel.cuda_source);
  if (key.second.empty())
    throw DeviceError("kernel " + kernel.name + " has no CUDA source, binary or native handle");
  const std::lock_guard lock(mutex_);
  const auto found = built_.find(key);
  return found != built_.end() ? found->second : built_.emplace(key, build(kernel)).first->second;
}

LoadedKernel Device::build(const KernelDefinition& kernel) {
  if (kernel.cuda_source.empty())
    return describe(load_module(kernel.binary, kernel.name), kernel.name, false);
  const Image image = compile(kernel);
  constexpr int first_major_with_early_launch = 9;
  const std::optional<std::string> prepared = prepare_for_early_launch(image.ptx, image.entry);
  if (prepared && attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= first_major_with_early_launch) {
    try {
      return describe(load_module(*prepared, image.entry), kernel.name, true);
    } catch (const DeviceError&) {
      // A driver that is older than the toolkit refuses its PTX, but takes its cubin.
    }
  }
  return describe(load_module(image.cubin, image.entry), kernel.name, false);
}

CUfunction Device::load_module(const std::string& image, const std::string& entry) {
  CUmodule module = nullptr;
  check(cuModuleLoadData(&module, image.c_str()), "cuModuleLoadData");
  modules_.push_back(module);
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, entry.c_str()), ("finding kernel " + entry).c_str());
  return function;
}

Device::Image Device::compile(const KernelDefinition& kernel) const {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, kernel.cuda_source.c_str(), "kernel.cu", 0, nullptr, nullptr),
        "nvrtcCreateProgram");
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDeleter> owner(program);
  // Asking for the lowered name serves C++ kernels and templates as well as extern "C" ones.
  check(nvrtcAddNameExpression(program, kernel.name.c_str()), "nvrtcAddNameExpression");

  const std::string architecture = "--gpu-architecture=sm_" +
                                   std::to_string(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
                                   std::to_string(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  const std::array options{architecture.c_str()};
  if (const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
      result != NVRTC_SUCCESS) {
    throw DeviceError("kernel " + kernel.name + " does not compile (" + nvrtcGetErrorString(result) + "):\n" +
                      output_of<nvrtcGetProgramLogSize, nvrtcGetProgramLog>(program));
  }

  const char* entry = nullptr;
  check(nvrtcGetLoweredName(program, kernel.name.c_str(), &entry), "nvrtcGetLoweredName");
  return {output_of<nvrtcGetCUBINSize, nvrtcGetCUBIN>(program),
          output_of<nvrtcGetPTXSize, nvrtcGetPTX>(program), entry};
}

}  // namespace dagwright::hw::cuda
