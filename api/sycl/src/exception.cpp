#include <array>
#include <atomic>
#include <optional>

#include "async_errors.hpp"
#include "failure.hpp"
#include "sycl/scheduling/context.hpp"

namespace sycl {
namespace {

class Category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "sycl"; }
  std::string message(int value) const override {
    static constexpr std::array names{"success",
                                      "runtime",
                                      "kernel",
                                      "accessor",
                                      "nd_range",
                                      "event",
                                      "kernel_argument",
                                      "build",
                                      "invalid",
                                      "memory_allocation",
                                      "platform",
                                      "profiling",
                                      "feature_not_supported",
                                      "kernel_not_supported",
                                      "backend_mismatch"};
    return static_cast<std::size_t>(value) < names.size() ? std::string("errc::") + names.at(value)
                                                          : "unknown";
  }
};

std::atomic<bool> device_failure_told = false;

}  // namespace

const std::error_category& sycl_category() noexcept {
  static const Category category;
  return category;
}

std::error_code make_error_code(errc error) noexcept { return {static_cast<int>(error), sycl_category()}; }

struct exception::details {
  std::string message;
  std::optional<context> owner;
};

exception::exception(std::error_code code, const std::string& message)
    : code_(code),
      details_(std::make_shared<details>(details{message.empty() ? code.message() : message, {}})) {}
exception::exception(int value, const std::error_category& category, const std::string& message)
    : exception({value, category}, message) {}
exception::exception(const context& owner, std::error_code code, const std::string& message)
    : exception(code, message) {
  details_->owner = owner;
}
exception::exception(const context& owner, int value, const std::error_category& category,
                     const std::string& message)
    : exception(owner, std::error_code(value, category), message) {}

const char* exception::what() const noexcept { return details_ ? details_->message.c_str() : ""; }

bool exception::has_context() const noexcept { return details_ && details_->owner; }

context exception::get_context() const {
  if (!has_context()) detail::fail(errc::invalid, "the exception has no context");
  return *details_->owner;
}

exception_list::exception_list(detail::internal /*key*/, std::vector<value_type> errors)
    : errors_(std::move(errors)) {}
exception_list::iterator exception_list::begin() const { return errors_.data(); }
exception_list::iterator exception_list::end() const { return errors_.data() + errors_.size(); }

void detail::fail(errc code, const char* cause) { throw exception(code, cause); }

void detail::throw_translated(const dagwright::Error& error) {
  if (dynamic_cast<const dagwright::InputError*>(&error) != nullptr) fail(errc::invalid, error.what());
  device_failure_told = true;
  fail(errc::runtime, error.what());
}

void detail::end_unless_told(const dagwright::Error& error) noexcept {
  if (!device_failure_told)
    end_unhandled({{}, {std::make_exception_ptr(exception(errc::runtime, error.what()))}});
}

}  // namespace sycl
