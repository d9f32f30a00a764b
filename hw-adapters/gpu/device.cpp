#include "device.hpp"

#include <numeric>
#include <tuple>

#include "compiler.hpp"
#include "disk_cache.hpp"

namespace dagwright::hw::gpu {

using vendor::ContextScope;

void LoadedKernel::check_arguments(const Arguments& arguments) const {
  if (!parameter_sizes) return;
  bool matches = arguments.count() == parameter_sizes->size();
  for (std::size_t index = 0; matches && index < arguments.count(); ++index) {
    matches = arguments.size(index) == (*parameter_sizes)[index];
  }
  if (!matches)
    throw DeviceError("the number or sizes of the arguments differ from kernel " + name + "'s parameters");
}

Device::Device(int ordinal)
    : ordinal_(ordinal), facts_(vendor::describe(ordinal)), context_(vendor::open_context(ordinal)) {
  const ContextScope scope(context_);
  // Unlike the default streams, it does not wait for the program's own work.
  const vendor::Result result = vendor::create_stream(&zeroing_stream_, vendor::non_blocking_stream, 0);
  if (result != vendor::success) vendor::close_context(ordinal_);
  check(result, "opening the device");
}

Device::~Device() {
  {
    const ContextScope scope(context_);
    std::ignore = vendor::destroy_stream(zeroing_stream_);
    for (const LoadedModule& loaded : modules_) std::ignore = vendor::unload_module(loaded.module);
  }
  vendor::close_context(ordinal_);
}

vendor::Result Device::zero(void* memory, std::size_t bytes) {
  const vendor::Result result = vendor::fill_8(vendor::address_of(memory), 0, bytes, zeroing_stream_);
  return result == vendor::success ? vendor::await_stream(zeroing_stream_) : result;
}

LoadedKernel Device::load(const KernelDefinition& kernel) {
  const ContextScope scope(context_);
  if (kernel.on_stream) return {.name = kernel.name, .on_stream = kernel.on_stream};
  if (auto* const native = static_cast<vendor::NativeFunction>(kernel.native))
    return {native, kernel.name, vendor::parameter_sizes(nullptr, native), kernel.native_awaits_predecessor};
  const std::pair key(kernel.name, kernel.cuda_source.empty() ? kernel.binary : kernel.cuda_source);
  if (key.second.empty())
    throw DeviceError("kernel " + kernel.name + " has no " + vendor::name +
                      " source, binary or native handle");
  const std::scoped_lock lock(mutex_);
  const auto found = built_.find(key);
  return found != built_.end() ? found->second : built_.emplace(key, build(kernel)).first->second;
}

LoadedKernel Device::build(const KernelDefinition& kernel) {
  if (kernel.cuda_source.empty()) return load_code(kernel.binary, kernel.name, kernel.name);
  const auto load_image = [&](const Image& image) {
    try {
      if (!image.early_code.empty()) {
        LoadedKernel early = load_code(image.early_code, image.entry, kernel.name);
        early.launches_early = true;
        return early;
      }
    } catch (const DeviceError&) {
      // A driver that is older than the toolkit refuses its PTX, but takes its cubin.
    }
    return load_code(image.code, image.entry, kernel.name);
  };
  const std::vector<std::string>& options = facts_.compiler_options;
  const DiskEntry cached(kernel.cuda_source,
                         {kernel.name, std::accumulate(options.begin(), options.end(), std::string()),
                          facts_.name, facts_.driver_version, compiler_version()});
  try {
    if (const std::optional<std::string> stored = cached.read()) return load_image(Image::unpack(*stored));
  } catch (const DeviceError&) {
    // The driver has changed in a way that its version does not show.
  }
  const Image image = compile(kernel, options);
  cached.write(image.pack());
  return load_image(image);
}

LoadedKernel Device::load_code(const std::string& code, const std::string& entry, const std::string& name) {
  LoadedModule& loaded = modules_.emplace_back(LoadedModule{code});
  const vendor::Result result = vendor::load_module(&loaded.module, loaded.code.c_str());
  if (result != vendor::success) modules_.pop_back();
  check(result, ("loading kernel " + name).c_str());
  vendor::NativeFunction function = nullptr;
  check(vendor::find_function(&function, loaded.module, entry.c_str()), ("finding kernel " + entry).c_str());
  vendor::lift_limits(function, ordinal_);
  return {function, name, vendor::parameter_sizes(loaded.module, function)};
}

}  // namespace dagwright::hw::gpu
