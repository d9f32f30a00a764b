#include "opencl_kernels.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "disk_cache.hpp"

namespace dagwright::hw::opencl {
namespace {

struct Build {
  cl_device_id device;
  std::string name;
  std::string options;

  /// `status` is that of the program's creation.
  OwnedKernel from(cl_program program, cl_int status) const {
    check(status, ("loading kernel " + name).c_str());
    if (clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
      throw DeviceError("kernel " + name + " does not compile:\n" +
                        query_text([&](std::size_t size, void* to, std::size_t* needed) {
                          return clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, to,
                                                       needed);
                        }));
    }
    OwnedKernel built(clCreateKernel(program, name.c_str(), &status));
    check(status, ("finding kernel " + name).c_str());
    return built;
  }

  OwnedKernel from_binary(cl_context context, const std::string& binary) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    cl_int status = CL_SUCCESS;
    const OwnedProgram program(
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &status));
    return from(program.get(), status);
  }
};

template <class T>
bool list_of(cl_program program, cl_program_info what, std::vector<T>& list) {
  const std::size_t bytes = list.size() * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  return clGetProgramInfo(program, what, bytes, list.data(), nullptr) == CL_SUCCESS;
}

/// Empty if the driver gives none.
std::string binary_of(cl_program program, cl_device_id device) {
  std::vector<cl_uint> count(1);
  if (!list_of(program, CL_PROGRAM_NUM_DEVICES, count)) return "";
  std::vector<cl_device_id> devices(count[0]);
  std::vector<std::size_t> sizes(count[0]);
  if (!list_of(program, CL_PROGRAM_DEVICES, devices) || !list_of(program, CL_PROGRAM_BINARY_SIZES, sizes))
    return "";
  const auto index = static_cast<std::size_t>(std::ranges::find(devices, device) - devices.begin());
  std::string binary(sizes.at(index), '\0');
  std::vector<char*> destinations(count[0]);
  destinations[index] = binary.data();
  return list_of(program, CL_PROGRAM_BINARIES, destinations) ? binary : "";
}

}  // namespace

SharedKernel::SharedKernel(OwnedKernel kernel, std::string name)
    : kernel_(std::move(kernel)), name_(std::move(name)) {
  check(clGetKernelInfo(kernel_.get(), CL_KERNEL_NUM_ARGS, sizeof parameters_, &parameters_, nullptr),
        "clGetKernelInfo");
}

void SharedKernel::enqueue(cl_command_queue queue, const Launch& launch) {
  const Arguments& arguments = launch.arguments;
  const auto& [grid, block, shared_bytes] = launch.shape;
  const auto count = static_cast<cl_uint>(arguments.count());
  // A parameter that was left out would silently keep its value from the last launch.
  if (count + (shared_bytes != 0 ? 1 : 0) != parameters_) {
    throw DeviceError("the number of arguments differs from kernel " + name_ + "'s parameters");
  }
  const std::array<std::size_t, 3> local{block.x, block.y, block.z};
  const std::array<std::size_t, 3> global{local[0] * grid.x, local[1] * grid.y, local[2] * grid.z};

  const std::scoped_lock lock(mutex_);
  cl_int status = CL_SUCCESS;
  for (cl_uint index = 0; index < count && status == CL_SUCCESS; ++index) {
    status = arguments.is_pointer(index)
                 ? clSetKernelArgSVMPointer(kernel_.get(), index, arguments.get<void*>(index))
                 : clSetKernelArg(kernel_.get(), index, arguments.size(index), arguments.data(index));
  }
  if (status == CL_SUCCESS && shared_bytes != 0)
    status = clSetKernelArg(kernel_.get(), count, shared_bytes, nullptr);
  if (status == CL_SUCCESS) {
    status = clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, global.data(), local.data(), 0, nullptr,
                                    nullptr);
  }
  if (status != CL_SUCCESS) check(status, ("launching kernel " + name_).c_str());
}

SharedKernel& KernelStore::load(cl_device_id device, const KernelDefinition& kernel) {
  const std::scoped_lock lock(mutex_);
  if (auto* const native = static_cast<cl_kernel>(kernel.native)) {
    check(clRetainKernel(native), "clRetainKernel");
    return native_.try_emplace(native, OwnedKernel(native), kernel.name).first->second;
  }
  const std::tuple key(device, kernel.name,
                       kernel.opencl_source.empty() ? kernel.binary : kernel.opencl_source);
  const auto found = built_.find(key);
  return found != built_.end() ? found->second
                               : built_.try_emplace(key, build(device, kernel), kernel.name).first->second;
}

OwnedKernel KernelStore::build(cl_device_id device, const KernelDefinition& kernel) const {
  // OpenCL C has no clock of its own, so a kernel that counts cycles is told their rate.
  const Build wanted{
      device, kernel.name,
      "-DDAGWRIGHT_CLOCK_MHZ=" + std::to_string(device_info<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY))};
  if (kernel.opencl_source.empty() && kernel.binary.empty())
    throw DeviceError("kernel " + kernel.name + " has no OpenCL source or binary");
  if (kernel.opencl_source.empty()) return wanted.from_binary(context_, kernel.binary);

  // The compiler is part of the driver.
  const DiskEntry cached(kernel.opencl_source,
                         {wanted.options, device_text(device, CL_DEVICE_NAME),
                          device_text(device, CL_DEVICE_VERSION), device_text(device, CL_DRIVER_VERSION)});
  try {
    if (const std::optional<std::string> stored = cached.read()) return wanted.from_binary(context_, *stored);
  } catch (const DeviceError&) {
    // The driver has changed in a way that its version does not show.
  }
  cl_int status = CL_SUCCESS;
  const char* text = kernel.opencl_source.c_str();
  const OwnedProgram program(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  OwnedKernel built = wanted.from(program.get(), status);
  if (const std::string binary = cached ? binary_of(program.get(), device) : ""; !binary.empty())
    cached.write(binary);
  return built;
}

}  // namespace dagwright::hw::opencl
