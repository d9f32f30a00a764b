#include "cuda_compiler.hpp"

#include <nvrtc.h>

#include <array>
#include <memory>

#include "dagwright/error.hpp"
#include "early_launch.hpp"

namespace dagwright::hw::cuda {
namespace {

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

}  // namespace

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor), "nvrtcVersion");
  return "NVRTC " + std::to_string(major) + "." + std::to_string(minor);
}

Image compile(const KernelDefinition& kernel, int capability) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, kernel.cuda_source.c_str(), "kernel.cu", 0, nullptr, nullptr),
        "nvrtcCreateProgram");
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDeleter> owner(program);
  // Asking for the lowered name serves C++ kernels and templates as well as extern "C" ones.
  check(nvrtcAddNameExpression(program, kernel.name.c_str()), "nvrtcAddNameExpression");

  const std::string architecture = "--gpu-architecture=sm_" + std::to_string(capability);
  const std::array options{architecture.c_str()};
  if (const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
      result != NVRTC_SUCCESS) {
    throw DeviceError("kernel " + kernel.name + " does not compile (" + nvrtcGetErrorString(result) + "):\n" +
                      output_of<nvrtcGetProgramLogSize, nvrtcGetProgramLog>(program));
  }

  const char* entry = nullptr;
  check(nvrtcGetLoweredName(program, kernel.name.c_str(), &entry), "nvrtcGetLoweredName");
  constexpr int first_with_early_launch = 90;
  std::optional<std::string> early;
  if (capability >= first_with_early_launch)
    early = prepare_for_early_launch(output_of<nvrtcGetPTXSize, nvrtcGetPTX>(program), entry);
  return {entry, early ? early->substr(0, early->find('\0')) : "",
          output_of<nvrtcGetCUBINSize, nvrtcGetCUBIN>(program)};
}

}  // namespace dagwright::hw::cuda
