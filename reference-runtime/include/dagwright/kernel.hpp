#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "dagwright/arguments.hpp"
#include "dagwright/ids.hpp"

namespace dagwright {

struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// A grid of blocks, each of `block` threads.
struct LaunchShape {
  Extent grid;
  Extent block;
  std::uint32_t shared_bytes = 0;
};

/// What a launch takes on a device that does not really run it: the simulator, and `host`, which stays busy
/// for the time. It travels through the runtime unread.
struct LaunchCost {
  Nanoseconds time_ns = 0;
  double share = 0;  ///< Of the device's resident threads; 0 is one block.
};

/// Stands in for the whole grid on `host` and in the simulator: it is called once a launch.
using HostKernel = std::function<void(const LaunchShape&, const Arguments&)>;

/// Adds work of its own, such as a library's, to a `CUstream`, `hipStream_t` or `cl_command_queue`, and to no
/// other. It is called on any thread, once all that the command follows is on a stream. It must not call the
/// runtime, and other commands wait to be issued until it returns. What it throws is a device failure.
using StreamCallback = std::function<void(void* stream, const Arguments&)>;

/// A name with any of several forms. Each driver takes the form that it can run.
struct KernelDefinition {
  std::string name;         ///< The entry point in the source or binary.
  std::string cuda_source;  ///< HIP compiles it too.
  std::string opencl_source;
  std::string binary;      ///< A cubin, fatbin, PTX or AMD code object; or an OpenCL binary.
  void* native = nullptr;  ///< A `CUfunction`, `hipFunction_t` or `cl_kernel`, which stays the caller's.
  HostKernel host;
  Nanoseconds compile_ns = -1;  ///< For the simulator; negative leaves it to the model.
  /// The arguments that the compiler has eliminated, encoded as `argument_mask.hpp` says. A launch is given
  /// them all, and every form of the kernel gets only the others.
  std::vector<std::uint8_t> argument_mask{};
  StreamCallback on_stream{};  ///< On a GPU adapter it takes the place of a launch. It is never batched.
  /// Every thread of `native` begins with CUDA's `griddepcontrol.wait`, so a batch may launch it early.
  bool native_awaits_predecessor = false;
};

class KernelRecord;

/// A plain handle, valid while its runtime lives.
class Kernel {
 public:
  Kernel() = default;

  /// Compiles now rather than at the first launch. Throws `DeviceError` with the compiler's log.
  void build(DeviceId device) const;

 private:
  friend class Runtime;
  friend class Queue;
  explicit Kernel(KernelRecord* record) : record_(record) {}

  KernelRecord* record_ = nullptr;
};

}  // namespace dagwright
