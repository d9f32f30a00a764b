#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/kernel.hpp"
#include "vendor.hpp"

namespace dagwright::hw::gpu {

struct LoadedKernel {
  vendor::NativeFunction function = nullptr;
  std::string name;
  std::optional<std::vector<std::size_t>> parameter_sizes;
  bool launches_early = false;  ///< See `prepare_for_early_launch`.
  StreamCallback on_stream{};   ///< In place of the function.

  /// The driver reads as many bytes as the kernel declares, whatever it was given.
  void check_arguments(const Arguments& arguments) const;
};

/// One GPU, and the modules built for it.
class Device {
 public:
  explicit Device(int ordinal);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  vendor::Context context() const { return context_; }
  const DeviceFacts& facts() const { return facts_; }

  /// Returns once device memory is zero.
  vendor::Result zero(void* memory, std::size_t bytes);

  /// The same source or binary is built once for the life of the device.
  LoadedKernel load(const KernelDefinition& kernel);

 private:
  struct LoadedModule {
    std::string code;  ///< ROCm keeps a pointer to it.
    vendor::Module module = nullptr;
  };

  LoadedKernel build(const KernelDefinition& kernel);
  LoadedKernel load_code(const std::string& code, const std::string& entry, const std::string& name);

  int ordinal_;
  DeviceFacts facts_;
  vendor::Context context_;
  vendor::NativeStream zeroing_stream_ = nullptr;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, LoadedKernel> built_;  ///< By name, and source or binary.
  std::deque<LoadedModule> modules_;
};

}  // namespace dagwright::hw::gpu
