#include "cuda_device.hpp"

#include <nvrtc.h>

#include <array>
#include <memory>

#include "dagwright/error.hpp"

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

std::string log_of(nvrtcProgram program) {
  std::size_t size = 0;
  check(nvrtcGetProgramLogSize(program, &size), "nvrtcGetProgramLogSize");
  std::vector<char> log(size + 1);
  check(nvrtcGetProgramLog(program, log.data()), "nvrtcGetProgramLog");
  return log.data();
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
  LoadedKernel loaded{function_of(kernel), kernel.name, {}};
  // An index past the last parameter is the documented way to learn their number.
  for (std::size_t offset = 0, size = 0;
       cuFuncGetParamInfo(loaded.function, loaded.parameter_sizes.size(), &offset, &size) == CUDA_SUCCESS;) {
    loaded.parameter_sizes.push_back(size);
  }
  return loaded;
}

CUfunction Device::function_of(const KernelDefinition& kernel) {
  if (kernel.native != nullptr) return static_cast<CUfunction>(kernel.native);
  if (kernel.cuda_source.empty() && kernel.binary.empty()) {
    throw DeviceError("kernel " + kernel.name + " has no CUDA source, binary or native handle");
  }
  const bool from_source = !kernel.cuda_source.empty();
  const std::lock_guard lock(mutex_);
  CUfunction& function = functions_[{kernel.name, from_source ? kernel.cuda_source : kernel.binary}];
  if (function != nullptr) return function;

  const Image image = from_source ? compile(kernel) : Image{kernel.binary, kernel.name};
  CUmodule module = nullptr;
  check(cuModuleLoadData(&module, image.bytes.c_str()), "cuModuleLoadData");
  modules_.push_back(module);
  check(cuModuleGetFunction(&function, module, image.entry.c_str()),
        ("finding kernel " + kernel.name).c_str());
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
                      log_of(program));
  }

  const char* entry = nullptr;
  check(nvrtcGetLoweredName(program, kernel.name.c_str(), &entry), "nvrtcGetLoweredName");
  std::size_t size = 0;
  check(nvrtcGetCUBINSize(program, &size), "nvrtcGetCUBINSize");
  Image image{std::string(size, '\0'), entry};
  check(nvrtcGetCUBIN(program, image.bytes.data()), "nvrtcGetCUBIN");
  return image;
}

}  // namespace dagwright::hw::cuda
