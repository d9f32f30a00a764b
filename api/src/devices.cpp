#include "devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "dagwright/catalog.hpp"
#include "dagwright/version.hpp"
#include "shared_library.hpp"
#include "watchdog/process_threads.hpp"

namespace dagwright {
namespace {

std::vector<std::string> device_kinds() { return {"sim", "host", "null", "cuda", "opencl", "hip"}; }

/// What to install for an adapter.
struct Needs {
  std::string_view to_run;
  std::string_view to_build;
};

/// Adapters are found as any shared library is.
hw::Adapter load_plugin(const std::string& kind, const Needs& needs) {
  const std::string name = fmt::format("libdagwright-{}.so", kind);
  const std::string library = on_search_path(name);
  std::string failure;
  void* const entry = load_symbol(library, "dagwright_adapter", failure);
  if (entry == nullptr) {
    const std::string otherwise = !failure.starts_with(name)
                                      ? ""
                                      : fmt::format(
                                            ". The adapter itself was not found: name its folder in "
                                            "LD_LIBRARY_PATH, or build dagwright with {}",
                                            needs.to_build);
    throw DeviceError(
        fmt::format("{} is not available ({}); install {}{}", kind, failure, needs.to_run, otherwise));
  }
  // Programs hold their own copy of the library, and outlive an upgrade of the adapters.
  const auto* const release =
      static_cast<const char* const*>(load_symbol(library, "dagwright_adapter_release", failure));
  if (release == nullptr || std::string_view(*release) != version) {
    throw DeviceError(fmt::format(
        "{} is of {} of dagwright, and this program of {}; build the program again", library,
        release == nullptr ? "an earlier release" : fmt::format("release {}", *release), version));
  }
  return *reinterpret_cast<decltype(&dagwright_adapter)>(entry)();
}

hw::Adapter usable(hw::Adapter adapter) {
  adapter.list_devices();
  return adapter;
}

hw::Adapter adapter_for(const std::string& kind) {
  if (kind == "host") return hw::host_adapter();
  if (kind == "null") return hw::null_adapter();
  if (kind == "cuda") {
    return load_plugin(kind, {"NVIDIA's driver (Debian: nvidia-driver) and the CUDA toolkit's NVRTC",
                              "the CUDA toolkit, 12.4 or later"});
  }
  if (kind == "opencl") {
    return load_plugin(kind, {"the OpenCL loader and a driver (Debian: ocl-icd-libopencl1, pocl-opencl-icd)",
                              "ocl-icd-opencl-dev"});
  }
  try {
    return usable(load_plugin(kind, {"the HIP runtime (Debian: libamdhip64-5)", "libamdhip64-dev or ROCm"}));
  } catch (const DeviceError&) {
    try {
      return usable(load_plugin("hip-nvidia", {}));
    } catch (const DeviceError&) {
      // What AMD's platform lacks is the likelier cause.
    }
    throw;
  }
}

}  // namespace

DeviceChoice DeviceChoice::parse(const std::string& text) {
  const std::size_t colon = text.find(':');
  DeviceChoice choice{text.substr(0, colon)};
  const std::vector<std::string> kinds = device_kinds();
  if (!std::ranges::contains(kinds, choice.kind)) {
    throw InputError(formats::unknown("device", choice.kind, kinds));
  }
  if (colon != std::string::npos) {
    const char* const last = text.data() + text.size();
    const auto [end, status] = std::from_chars(text.data() + colon + 1, last, choice.number);
    if (status != std::errc() || end != last) {
      throw InputError(fmt::format("device {} needs a number after the colon, as in {}:0",
                                   formats::quoted(text), choice.kind));
    }
  }
  if (choice.simulated() && choice.number != 0)
    throw DeviceError("there is no device " + text + "; there is only sim:0");
  return choice;
}

std::unique_ptr<Driver> open_driver(const std::string& kind, Platform& platform,
                                    const hw::DriverRequest& request) {
  const ServiceThreadScope drivers_own;
  const hw::Adapter adapter = adapter_for(kind);
  if (const std::size_t count = adapter.list_devices().size(); request.first_device >= count) {
    throw DeviceError(fmt::format("there is no device {}:{}; {} found, which `dagwright list devices` shows",
                                  kind, request.first_device, count));
  }
  return adapter.open(platform, request);
}

std::vector<DeviceListing> list_devices() {
  const ServiceThreadScope drivers_own;
  std::vector<DeviceListing> listings{{"sim", true, "The simulator"}};
  for (const std::string& kind : device_kinds()) {
    if (kind == "sim") continue;
    try {
      const std::vector<std::string> names = adapter_for(kind).list_devices();
      for (std::size_t number = 0; number < names.size(); ++number) {
        listings.push_back({number == 0 ? kind : fmt::format("{}:{}", kind, number), true, names[number]});
      }
    } catch (const DeviceError& error) {
      listings.push_back({kind, false, error.what()});
    }
  }
  return listings;
}

std::optional<std::string> thread_library() {
  const std::filesystem::path library = on_search_path("libdagwright-threads.so");
  return library.has_parent_path() ? std::optional(absolute(library).string()) : std::nullopt;
}

}  // namespace dagwright
