#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>

#include "buffer_state.hpp"
#include "kernel_record.hpp"
#include "queue_state.hpp"
#include "sycl/scheduling/handler.hpp"

namespace sycl::detail {

/// Collects, in any order, what a command group function says, and then submits it as one command.
class command_draft {
 public:
  command_draft(const queue_state& target, origin where);
  command_draft(const command_draft&) = delete;
  command_draft& operator=(const command_draft&) = delete;
  ~command_draft();

  void require(const buffer_use& use);
  /// A kernel or host task has captured an accessor, which the group must therefore require.
  void note_captured(buffer_state& buffer);
  void follow(const event& earlier);
  unsigned reserve_local_memory(size_t bytes, size_t alignment);
  void keep_until_complete(std::shared_ptr<const void> memory) { kept_ = std::move(memory); }

  // A group has at most one of these.
  void set_kernel(kernel_type& type, const void* body, size_t units, size_t group_threads);
  void set_host_task(std::unique_ptr<host_work> work);
  void set_copy(const memory_end& from, const memory_end& to, size_t bytes);
  void set_fill(const memory_end& to, size_t bytes, std::uint32_t pattern, std::uint32_t pattern_bytes);
  void set_barrier(bool follows_whole_queue);
  void set_nothing();

  event submit();

 private:
  enum class Kind : std::uint8_t { on_device, host_task, barrier, barrier_for_whole_queue };

  struct Requirement {
    std::shared_ptr<buffer_state> buffer;
    bool reads = false;
    bool writes = false;
    bool is_declared = false;  ///< By being the end of a copy or fill.
  };

  template <class Make>
  void begin(Kind kind, const Make& make);
  Requirement& requirement_for(buffer_state& buffer);
  dagwright::Endpoint endpoint_of(const memory_end& end, size_t bytes, bool is_written);
  void declare_requirements(dagwright::CommandGroup& command) const;
  dagwright::Event submit_barrier(dagwright::CommandGroup& barrier);
  dagwright::Event submit_timed(dagwright::CommandGroup& command);

  const queue_state& queue_;
  const origin where_;
  std::shared_ptr<Profile> profile_;
  boost::container::small_vector<Requirement, 4> requirements_;
  Dependencies dependencies_;
  size_t local_bytes_ = 0;
  std::shared_ptr<const void> kept_;
  // Until the command is submitted, after which running it deletes them.
  std::unique_ptr<host_work> work_;
  std::unique_ptr<const void, void (*)(const void*)> body_{nullptr, nullptr};
  Kind kind_ = Kind::on_device;
  std::optional<dagwright::CommandGroup> command_;
};

}  // namespace sycl::detail
