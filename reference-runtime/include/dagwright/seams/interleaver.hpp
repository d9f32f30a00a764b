#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "dagwright/counters.hpp"
#include "dagwright/seams/state_writer.hpp"

namespace dagwright {

enum class SharedId : std::uint32_t {};

/// Lets the search read a shared object. A condition has no contents.
struct SharedContents {
  const void* value = nullptr;
  void (*write_state)(const void* value, StateWriter& writer) = nullptr;

  template <class T>
  static SharedContents of(const T& value) {
    return {&value, [](const void* erased, StateWriter& writer) { writer(*static_cast<const T*>(erased)); }};
  }
};

/// A digest of all that a thread has been shown.
using Knowledge = std::array<std::uint64_t, 2>;

/// What the synchronisation primitives call when threads are fibers. On hardware there is none.
class Interleaver {
 public:
  virtual ~Interleaver() = default;

  virtual SharedId attach(SharedContents contents) = 0;
  virtual void detach(SharedId object) = 0;

  /// The caller learns the contents, though it takes no lock and no step.
  virtual void glance(SharedId object) = 0;

  /// Other fibers may run first. The caller then knows the contents.
  virtual void lock(SharedId object) = 0;
  /// With no step before it. Throws `std::logic_error` if the lock is taken.
  virtual void lock_uncontended(SharedId object) = 0;
  virtual void unlock(SharedId object) = 0;

  /// Locks `object` once `ready`, sleeping on `condition` in the meantime.
  virtual void lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) = 0;
  virtual void notify(SharedId condition, bool all) = 0;

  /// Other fibers may run here.
  virtual void yield() = 0;
  virtual bool choose(bool guess) = 0;
  virtual bool has_tiny_limits() = 0;
  virtual void charge(Work kind, std::uint64_t count) = 0;

  /// Returns where to write the live values, or null if nothing reads them.
  virtual StateWriter* begin_checkpoint() = 0;
  /// The caller now knows only `earlier`, the label and the values written.
  virtual void end_checkpoint(const Knowledge& earlier, std::string_view label) = 0;
  virtual Knowledge knowledge() = 0;
};

}  // namespace dagwright
