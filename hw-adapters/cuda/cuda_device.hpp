#pragma once

#include <cuda.h>

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/kernel.hpp"

namespace dagwright::hw::cuda {

[[noreturn]] void throw_failure(CUresult result, const char* call);

inline void check(CUresult result, const char* call) {
  if (result != CUDA_SUCCESS) throw_failure(result, call);
}

/// Makes a context current. It puts back the thread's own, if it had one, so that the program's CUDA calls
/// are undisturbed.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) noexcept {
    cuCtxGetCurrent(&previous_);
    if (previous_ == context) {
      previous_ = nullptr;
    } else {
      cuCtxSetCurrent(context);
    }
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (previous_ != nullptr) cuCtxSetCurrent(previous_);
  }

 private:
  CUcontext previous_ = nullptr;
};

struct LoadedKernel {
  CUfunction function = nullptr;
  std::string name;
  std::vector<std::size_t> parameter_sizes;
  bool launches_early = false;  ///< See `prepare_for_early_launch`.
  StreamCallback on_stream{};   ///< In place of the function.

  /// The driver reads as many bytes as the kernel declares, whatever it was given.
  void check_arguments(const Arguments& arguments) const;
};

/// One GPU: its primary context, which the CUDA runtime API shares, and the modules built for it.
class Device {
 public:
  explicit Device(int ordinal);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  CUcontext context() const { return context_; }
  int attribute(CUdevice_attribute which) const;

  /// The same source or binary is built once for the life of the device.
  LoadedKernel load(const KernelDefinition& kernel);

 private:
  std::string circumstances() const;
  LoadedKernel build(const KernelDefinition& kernel);
  CUfunction load_module(const std::string& image, const std::string& entry);

  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, LoadedKernel> built_;  ///< By name, and source or binary.
  std::vector<CUmodule> modules_;
};

}  // namespace dagwright::hw::cuda
