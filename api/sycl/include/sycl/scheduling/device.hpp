#pragma once

#include "sycl/scheduling/device_info.hpp"
#include "sycl/scheduling/exception.hpp"

namespace sycl {
namespace detail {

// The first test keeps the second from asking about a class that is still being defined.
template <class T>
concept device_selector = !has_identity<T> && requires(const T& selector, const device& candidate) {
  static_cast<int>(selector(candidate));
};

/// Says that the program has kernels for a GPU, which is then the default device if there is one.
bool note_gpu_kernels();
#ifdef __CUDACC__
inline const bool has_gpu_kernels = note_gpu_kernels();
#endif

}  // namespace detail

/// A process has one device, which `DAGWRIGHT_DEVICE` chooses.
class device : public detail::described<device> {
 public:
  device();
  template <detail::device_selector Selector>
  explicit device(const Selector& selector) : device() {
    if (selector(*this) < 0) refuse_selector();
  }

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; }
  bool has(aspect wanted) const;
  bool has_extension(const std::string& /*name*/) const { return false; }
  platform get_platform() const;

  template <info::partition_property, class How>
  std::vector<device> create_sub_devices(const How& /*how*/) const {
    detail::fail(errc::feature_not_supported, "the device cannot be partitioned");
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

  size_t identity(detail::internal /*key*/) const { return 0; }

 private:
  [[noreturn]] void refuse_selector() const;
};

class platform : public detail::described<platform> {
 public:
  platform() = default;
  template <detail::device_selector Selector>
  explicit platform(const Selector& selector) {
    static_cast<void>(device(selector));
  }

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const { return device().has(wanted); }
  bool has_extension(const std::string& /*name*/) const { return false; }
  bool is_host() const { return false; }

  static std::vector<platform> get_platforms();

  size_t identity(detail::internal /*key*/) const { return 0; }
};

/// The base class of SYCL 1.2.1's selectors.
class device_selector {
 public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {

/// Takes a device that has all of one set of aspects and none of another.
class aspect_filter {
 public:
  constexpr explicit aspect_filter(unsigned needed_bits = 0, unsigned denied_bits = 0)
      : needed_bits_(needed_bits), denied_bits_(denied_bits) {}
  int operator()(const device& candidate) const;

  static constexpr unsigned bit(aspect named) { return 1U << static_cast<unsigned>(named); }

 private:
  unsigned needed_bits_;
  unsigned denied_bits_;
};

template <aspect... Needed>
struct legacy_selector : sycl::device_selector {
  int operator()(const device& candidate) const override { return (candidate.has(Needed) && ...) ? 1 : -1; }
};

}  // namespace detail

detail::aspect_filter aspect_selector(const std::vector<aspect>& needed,
                                      const std::vector<aspect>& denied = {});
template <aspect... Fixed, class... Given>
  requires(std::is_same_v<Given, aspect> && ...)
constexpr detail::aspect_filter aspect_selector(Given... given) {
  using detail::aspect_filter;
  return aspect_filter((aspect_filter::bit(Fixed) | ... | 0U) | (aspect_filter::bit(given) | ... | 0U));
}

inline constexpr detail::aspect_filter default_selector_v = aspect_selector();
inline constexpr detail::aspect_filter cpu_selector_v = aspect_selector(aspect::cpu);
inline constexpr detail::aspect_filter gpu_selector_v = aspect_selector(aspect::gpu);
inline constexpr detail::aspect_filter accelerator_selector_v = aspect_selector(aspect::accelerator);

using default_selector = detail::legacy_selector<>;
using cpu_selector = detail::legacy_selector<aspect::cpu>;
using host_selector = detail::legacy_selector<aspect::host_debuggable>;
using gpu_selector = detail::legacy_selector<aspect::gpu>;
using accelerator_selector = detail::legacy_selector<aspect::accelerator>;

}  // namespace sycl
