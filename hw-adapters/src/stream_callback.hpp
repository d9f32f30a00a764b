#pragma once

#include <exception>
#include <string>

#include "dagwright/error.hpp"
#include "dagwright/kernel.hpp"

namespace dagwright::hw {

/// Whatever the callback throws is a failed launch.
inline void call_on_stream(const StreamCallback& callback, const std::string& name, void* stream,
                           const Arguments& arguments) {
  try {
    callback(stream, arguments);
  } catch (...) {
    throw DeviceError("the callback of kernel " + name +
                      " threw: " + AsyncError{{}, std::current_exception()}.message());
  }
}

}  // namespace dagwright::hw
