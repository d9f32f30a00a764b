#pragma once

#include <exception>
#include <stdexcept>
#include <string>

#include "dagwright/ids.hpp"

namespace dagwright {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, an option or a call is wrong. The message names the place and the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The device is missing, cannot do what was asked, or failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// An exception that escaped a host task. The task still completed.
struct AsyncError {
  QueueId queue{};
  std::exception_ptr exception;

  std::string message() const;
  auto fields() const { return std::tie(queue); }
};

}  // namespace dagwright
