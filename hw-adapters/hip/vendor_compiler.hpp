#pragma once

#include <hip/hiprtc.h>

#include <string>

namespace dagwright::hw::gpu::rtc {

using Result = hiprtcResult;
using Program = hiprtcProgram;

struct Output {
  Result (*size)(Program, std::size_t*);
  Result (*contents)(Program, char*);
};

constexpr const char* name = "hiprtc";
constexpr Result success = HIPRTC_SUCCESS;
constexpr auto explain = hiprtcGetErrorString;
constexpr auto version = hiprtcVersion;
constexpr auto create = hiprtcCreateProgram;
constexpr auto destroy = hiprtcDestroyProgram;
constexpr auto add_name = hiprtcAddNameExpression;
constexpr auto compile = hiprtcCompileProgram;
constexpr auto lowered_name = hiprtcGetLoweredName;
constexpr Output log{hiprtcGetProgramLogSize, hiprtcGetProgramLog};
constexpr Output code{hiprtcGetCodeSize, hiprtcGetCode};

/// HIP does not tell a kernel's parameters, so the module lists their sizes, and then a zero, in this global.
constexpr const char* parameter_sizes_symbol = "dagwright_parameter_sizes";

inline std::string appendix(const std::string& entry) {
  return R"(

template <class Kernel> struct DagwrightSizes;
template <class... P> struct DagwrightSizes<void (*)(P...)> { unsigned of[sizeof...(P) + 1] = {sizeof(P)..., 0}; };
extern "C" { __device__ DagwrightSizes<decltype(&)" +
         entry + ")> " + parameter_sizes_symbol + "{}; }\n";
}

/// HIP's graphs have only plain edges.
template <class Read>
std::string early_code(const Read& /*read*/, const char* /*entry*/) {
  return "";
}

}  // namespace dagwright::hw::gpu::rtc
