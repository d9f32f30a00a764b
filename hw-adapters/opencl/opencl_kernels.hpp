#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "dagwright/operation.hpp"
#include "opencl_api.hpp"

namespace dagwright::hw::opencl {

/// A `cl_kernel` holds its arguments, so setting them and launching take its lock.
class SharedKernel {
 public:
  SharedKernel(OwnedKernel kernel, std::string name);

  /// Pointers must be shared virtual memory. Shared bytes, if any, become a last `__local` argument.
  void enqueue(cl_command_queue queue, const Launch& launch);

 private:
  OwnedKernel kernel_;
  std::string name_;
  cl_uint parameters_ = 0;
  std::mutex mutex_;
};

/// Builds each source or binary once a device.
class KernelStore {
 public:
  explicit KernelStore(cl_context context) : context_(context) {}

  SharedKernel& load(cl_device_id device, const KernelDefinition& kernel);

 private:
  OwnedKernel build(cl_device_id device, const KernelDefinition& kernel) const;

  cl_context context_;
  std::mutex mutex_;
  std::map<std::tuple<cl_device_id, std::string, std::string>, SharedKernel> built_;
  std::map<cl_kernel, SharedKernel> native_;
};

}  // namespace dagwright::hw::opencl
