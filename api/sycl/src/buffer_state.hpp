#pragma once

#include <optional>

#include "dagwright/buffer.hpp"
#include "sycl/scheduling/buffer_state.hpp"

namespace sycl::detail {

/// What a buffer shares with its sub-buffers. Its destructor has the specification's rules on blocking and
/// writing back.
class SharedStorage;

class buffer_state : public std::enable_shared_from_this<buffer_state> {
 public:
  buffer_state() = default;
  buffer_state(const buffer_state&) = delete;
  buffer_state& operator=(const buffer_state&) = delete;
  ~buffer_state();

  /// Keeps it and its storage alive.
  std::shared_ptr<buffer_state> share();
  /// Notes that a command or host accessor is about to use it.
  dagwright::Access use(bool reads, bool writes) const;
  /// With the rest of its storage. It must not be empty.
  const dagwright::Buffer& whole() const;
  /// Null unless the program shares host data with it under `use_mutex`.
  std::mutex* program_mutex() const;

  std::shared_ptr<SharedStorage> storage;     ///< Owns nothing if the storage owns this.
  std::optional<dagwright::SubBuffer> range;  ///< Nothing if the buffer is empty.
  bool is_sub_buffer = false;
  // A sub-buffer's own final data.
  bool writes_back = true;
  std::function<void(const void*)> receive;
};

}  // namespace sycl::detail
