#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "dagwright/argument_mask.hpp"
#include "dagwright/kernel.hpp"
#include "dagwright/operation.hpp"
#include "dagwright/seams/atomic.hpp"
#include "dagwright/seams/write_once.hpp"

namespace dagwright {

class RuntimeCore;

/// A kernel, what it has been compiled to, and its mask. The handle points here, so a launch needs one
/// look-up.
class KernelRecord {
 public:
  /// Throws `InputError` for a bad mask.
  KernelRecord(RuntimeCore& core, KernelDefinition definition);
  KernelRecord(const KernelRecord&) = delete;
  KernelRecord& operator=(const KernelRecord&) = delete;
  ~KernelRecord();

  /// Compiles on first use, in the caller's thread.
  Function function_on(DeviceId device);

  RuntimeCore& core() const { return core_; }
  const std::string& name() const { return definition_.name; }
  bool calls_back() const { return definition_.on_stream != nullptr; }
  const ArgumentMask& mask() const { return mask_; }

 private:
  RuntimeCore& core_;
  KernelDefinition definition_;
  ArgumentMask mask_;
  std::deque<WriteOnce<std::optional<Function>>> functions_;
};

class KernelCache {
 public:
  explicit KernelCache(Platform& platform)
      : platform_(platform), any_mask_(platform), tables_(platform, platform) {}

  KernelRecord& add(RuntimeCore& core, KernelDefinition definition);

  /// The mask as a split cache finds it: under a second lock, from the program to its image, from the image
  /// to its kernels and from the name to a copy of the mask.
  ArgumentMask look_up_mask(const KernelRecord& kernel);

  void publish_work();

 private:
  /// Each kernel is a program of its own, built from an image of its own.
  struct Tables {
    explicit Tables(Platform& platform) : meter(platform) {}

    std::deque<KernelRecord> records;
    std::unordered_map<const KernelRecord*, std::size_t> images;
    std::unordered_map<std::size_t, std::unordered_map<std::string, ArgumentMask>> masks;
    Meter meter;

    void write_state(StateWriter& writer) const { writer(records.size()); }
  };

  Platform& platform_;
  Atomic<bool> any_mask_;
  Guarded<Tables> tables_;
};

}  // namespace dagwright
