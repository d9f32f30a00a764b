#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "sycl/kernel/vocabulary.hpp"

namespace sycl {

enum class errc : std::uint8_t {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

std::error_code make_error_code(errc error) noexcept;
const std::error_category& sycl_category() noexcept;

}  // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class context;

class exception : public virtual std::exception {
 public:
  exception(std::error_code code, const std::string& message = {});
  exception(int value, const std::error_category& category, const std::string& message = {});
  exception(const context& owner, std::error_code code, const std::string& message = {});
  exception(const context& owner, int value, const std::error_category& category,
            const std::string& message = {});

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;

 private:
  struct details;

  std::error_code code_;
  std::shared_ptr<details> details_;
};

class exception_list {
 public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = size_t;
  using iterator = const value_type*;
  using const_iterator = iterator;

  exception_list() = default;
  exception_list(detail::internal key, std::vector<value_type> errors);

  size_type size() const { return end() - begin(); }
  iterator begin() const;
  iterator end() const;

 private:
  std::vector<value_type> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

[[noreturn]] void fail(errc code, const char* cause);

}  // namespace detail
}  // namespace sycl
