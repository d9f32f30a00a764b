#include "sycl/scheduling/device.hpp"

#include <algorithm>

#include "dagwright/version.hpp"
#include "session.hpp"

namespace sycl {
namespace {

using detail::Session;

std::vector<aspect> aspects_of(const Session& session) {
  std::vector<aspect> found{session.appears_as_gpu() ? aspect::gpu : aspect::cpu,
                            aspect::fp64,
                            aspect::atomic64,
                            aspect::queue_profiling,
                            aspect::usm_device_allocations,
                            aspect::usm_host_allocations,
                            aspect::usm_shared_allocations};
  for (const aspect of_the_host : {aspect::host_debuggable, aspect::usm_atomic_host_allocations,
                                   aspect::usm_atomic_shared_allocations, aspect::usm_system_allocations}) {
    if (!session.is_on_gpu()) found.push_back(of_the_host);
  }
  return found;
}

unsigned bits_of(const std::vector<aspect>& aspects) {
  unsigned bits = 0;
  for (const aspect named : aspects) bits |= detail::aspect_filter::bit(named);
  return bits;
}

}  // namespace

device::device() { Session::get(); }

bool device::has(aspect wanted) const { return aspect_selector(wanted)(*this) >= 0; }

platform device::get_platform() const { return {}; }

std::vector<device> device::get_devices(info::device_type type) {
  const device only;
  const bool fits = type == info::device_type::all || type == info::device_type::automatic ||
                    type == only.get_info<info::device::device_type>();
  return fits ? std::vector{only} : std::vector<device>{};
}

void device::refuse_selector() const {
  std::string cause = "the selector refuses the process's one device, " + get_info<info::device::name>();
  cause += is_gpu() ? ". DAGWRIGHT_DEVICE=host chooses the CPU"
                    : ". For a GPU, compile with nvcc; or DAGWRIGHT_POSE_AS=gpu has the CPU pass for one";
  throw exception(errc::runtime, cause);
}

std::vector<device> platform::get_devices(info::device_type type) const { return device::get_devices(type); }

std::vector<platform> platform::get_platforms() { return {platform()}; }

int detail::aspect_filter::operator()(const device& /*candidate*/) const {
  static const unsigned present = bits_of(aspects_of(Session::get()));
  return (needed_bits_ & ~present) == 0 && (denied_bits_ & present) == 0 ? 1 : -1;
}

detail::aspect_filter aspect_selector(const std::vector<aspect>& needed, const std::vector<aspect>& denied) {
  return detail::aspect_filter(bits_of(needed), bits_of(denied));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ANSWER(subject, descriptor, ...)                                              \
  auto info::subject::descriptor::of(const sycl::subject& /*asked*/) -> return_type { \
    [[maybe_unused]] const Session& session = Session::get();                         \
    return __VA_ARGS__;                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
ANSWER(platform, name, "dagwright")
ANSWER(platform, vendor, "dagwright")
ANSWER(platform, version, std::string(dagwright::version))
ANSWER(platform, profile, "FULL_PROFILE")
ANSWER(platform, extensions, {})
ANSWER(device, device_type, session.appears_as_gpu() ? return_type::gpu : return_type::cpu)
ANSWER(device, name, session.traits().device_name)
ANSWER(device, vendor, session.is_on_gpu() ? "NVIDIA Corporation" : "dagwright")
ANSWER(device, vendor_id, session.is_on_gpu() ? 0x10de : 0)
ANSWER(device, version, std::string(dagwright::version))
ANSWER(device, driver_version,
       session.is_on_gpu() ? session.traits().driver_version : std::string(dagwright::version))
ANSWER(device, profile, "FULL_PROFILE")
ANSWER(device, platform, {})
ANSWER(device, aspects, aspects_of(session))
ANSWER(device, extensions, {})
ANSWER(device, max_compute_units, session.traits().compute_units)
ANSWER(device, global_mem_size, session.traits().memory_bytes)
ANSWER(device, local_mem_size, session.local_memory_bytes())
ANSWER(device, local_mem_type, session.is_on_gpu() ? return_type::local : return_type::global)
ANSWER(device, global_mem_cache_line_size, session.is_on_gpu() ? 128 : 64)
ANSWER(device, host_unified_memory, !session.is_on_gpu())
ANSWER(device, partition_properties, {})
ANSWER(device, atomic_memory_order_capabilities,
       {memory_order::relaxed, memory_order::acquire, memory_order::release, memory_order::acq_rel,
        memory_order::seq_cst})
ANSWER(device, atomic_memory_scope_capabilities,
       {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group, memory_scope::device,
        memory_scope::system})
#undef ANSWER

device info::device::parent_device::of(const sycl::device& /*asked*/) {
  detail::fail(errc::invalid, "the device is no sub-device");
}

}  // namespace sycl
