#pragma once

#include "dagwright/seams/driver.hpp"

namespace dagwright {

/// Times one kernel, copy or fill, which is therefore never batched. It must live until that is complete.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  /// Called just before and just after the operation is given to the stream. They may call the driver.
  virtual void start(Stream stream) = 0;
  virtual void stop(Stream stream) = 0;

  Stopwatch* next = nullptr;  ///< On the same operation.
};

}  // namespace dagwright
