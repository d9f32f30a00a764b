#pragma once

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "dagwright/error.hpp"

namespace dagwright::hw::opencl {

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS)
    throw DeviceError(std::string(call) + " failed with OpenCL error " + std::to_string(status));
}

template <auto Release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    Release(handle);
  }
};

using OwnedQueue = std::unique_ptr<_cl_command_queue, Releaser<clReleaseCommandQueue>>;
using OwnedProgram = std::unique_ptr<_cl_program, Releaser<clReleaseProgram>>;
using OwnedKernel = std::unique_ptr<_cl_kernel, Releaser<clReleaseKernel>>;
using OwnedEvent = std::unique_ptr<_cl_event, Releaser<clReleaseEvent>>;

/// Zero if the device does not know the property.
template <class T>
T device_info(cl_device_id device, cl_device_info what) {
  T value{};
  clGetDeviceInfo(device, what, sizeof(T), &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

/// For the calls that take a size, a destination and a place for the needed size.
template <class Query>
std::string query_text(const Query& query) {
  std::size_t size = 0;
  if (query(0, nullptr, &size) != CL_SUCCESS) return "";
  std::vector<char> text(size + 1);
  query(size, text.data(), nullptr);
  return text.data();
}

inline std::string device_text(cl_device_id device, cl_device_info what) {
  return query_text([&](std::size_t size, void* to, std::size_t* needed) {
    return clGetDeviceInfo(device, what, size, to, needed);
  });
}

}  // namespace dagwright::hw::opencl
