#include "opencl_kernels.hpp"

#include <array>
#include <utility>

namespace dagwright::hw::opencl {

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

  const std::lock_guard lock(mutex_);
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
  const std::lock_guard lock(mutex_);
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
  cl_int status = CL_SUCCESS;
  OwnedProgram program;
  if (!kernel.opencl_source.empty()) {
    const char* text = kernel.opencl_source.c_str();
    program.reset(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  } else if (!kernel.binary.empty()) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(kernel.binary.data());
    const std::size_t size = kernel.binary.size();
    program.reset(clCreateProgramWithBinary(context_, 1, &device, &size, &bytes, nullptr, &status));
  } else {
    throw DeviceError("kernel " + kernel.name + " has no OpenCL source or binary");
  }
  check(status, ("loading kernel " + kernel.name).c_str());

  // OpenCL C has no clock of its own, so a kernel that counts cycles is told their rate.
  const std::string options =
      "-DDAGWRIGHT_CLOCK_MHZ=" + std::to_string(device_info<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY));
  if (clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    throw DeviceError("kernel " + kernel.name + " does not compile:\n" +
                      query_text([&](std::size_t size, void* to, std::size_t* needed) {
                        return clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, size, to,
                                                     needed);
                      }));
  }
  OwnedKernel built(clCreateKernel(program.get(), kernel.name.c_str(), &status));
  check(status, ("finding kernel " + kernel.name).c_str());
  return built;
}

}  // namespace dagwright::hw::opencl
