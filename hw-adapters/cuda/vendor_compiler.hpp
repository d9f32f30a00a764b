#pragma once

#include <nvrtc.h>

#include <string>

#include "early_launch.hpp"

namespace dagwright::hw::gpu::rtc {

using Result = nvrtcResult;
using Program = nvrtcProgram;

struct Output {
  Result (*size)(Program, std::size_t*);
  Result (*contents)(Program, char*);
};

constexpr const char* name = "NVRTC";
constexpr Result success = NVRTC_SUCCESS;
constexpr auto explain = nvrtcGetErrorString;
constexpr auto version = nvrtcVersion;
constexpr auto create = nvrtcCreateProgram;
constexpr auto destroy = nvrtcDestroyProgram;
constexpr auto add_name = nvrtcAddNameExpression;
constexpr auto compile = nvrtcCompileProgram;
constexpr auto lowered_name = nvrtcGetLoweredName;
constexpr Output log{nvrtcGetProgramLogSize, nvrtcGetProgramLog};
constexpr Output code{nvrtcGetCUBINSize, nvrtcGetCUBIN};

inline std::string appendix(const std::string& /*entry*/) { return ""; }

template <class Read>
std::string early_code(const Read& read, const char* entry) {
  return prepare_for_early_launch(read(Output{nvrtcGetPTXSize, nvrtcGetPTX}), entry).value_or("");
}

}  // namespace dagwright::hw::gpu::rtc
