#pragma once

#include <deque>
#include <optional>

#include "dagwright/kernel.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/seams/write_once.hpp"

namespace dagwright {

/// A kernel and what it has been compiled to. The handle points here, so a launch needs one look-up.
class KernelRecord {
 public:
  KernelRecord(RuntimeCore& core, KernelDefinition definition);
  KernelRecord(const KernelRecord&) = delete;
  KernelRecord& operator=(const KernelRecord&) = delete;
  ~KernelRecord();

  /// Compiles on first use, in the caller's thread.
  Function function_on(DeviceId device);
  RuntimeCore& core() const { return core_; }

 private:
  RuntimeCore& core_;
  KernelDefinition definition_;
  std::deque<WriteOnce<std::optional<Function>>> functions_;
};

class KernelCache {
 public:
  explicit KernelCache(Platform& platform) : records_(platform) {}

  KernelRecord& add(RuntimeCore& core, KernelDefinition definition);

 private:
  struct Records {
    std::deque<KernelRecord> all;

    void write_state(StateWriter& writer) const { writer(all.size()); }
  };

  Guarded<Records> records_;
};

}  // namespace dagwright
