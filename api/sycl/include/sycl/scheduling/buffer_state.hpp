#pragma once

#include "sycl/scheduling/common.hpp"
#include "sycl/scheduling/properties.hpp"

// What buffers and accessors ask of the runtime, with no element type.
namespace sycl::detail {

/// A buffer or a sub-buffer.
class buffer_state;

/// The host memory that a buffer starts from.
struct host_data {
  enum class terms : std::uint8_t {
    copied,     ///< The buffer's own copy. Destruction need not block.
    read_only,  ///< Destruction blocks, and writes nothing back.
    lent,       ///< Destruction blocks, and writes back.
    shared,     ///< As `lent`, while the program has its own pointer to `owner`.
  };

  void* address = nullptr;
  terms given_as = terms::copied;
  std::shared_ptr<const void> owner{};
};

/// Throws if the product overflows.
size_t bytes_of(const size_t* extent, int dimensions, size_t element_bytes);

std::shared_ptr<buffer_state> make_buffer(size_t bytes, host_data data, const property_list& list,
                                          origin where);
std::shared_ptr<buffer_state> make_sub_buffer(const buffer_state& parent, size_t offset, size_t bytes);
/// For a placeholder, which may outlive a sub-buffer: the same range, for as long as its parent lives.
buffer_state* lasting_state_of(buffer_state& buffer);
bool is_sub_buffer(const buffer_state& buffer);
const property_list& properties_of(const buffer_state& buffer);

void set_write_back(buffer_state& buffer, bool wanted);
/// `receive` takes the place of the host data, and is given the buffer's last contents. It may be empty.
void set_final_data(buffer_state& buffer, std::function<void(const void*)> receive);

/// Both `reads` and `writes` keeps the contents. Only `writes` discards them.
struct buffer_use {
  buffer_state* buffer;
  bool reads;
  bool writes;
};

/// Blocks, and gives the data on the host, which is held until the last copy of the result goes.
std::shared_ptr<void> acquire(const buffer_use& use, origin where);
void* host_address_of(buffer_state& buffer);

/// While a kernel or host task is being copied into its command: where that will find the buffer. Else null.
void* address_if_captured(buffer_state* buffer);
/// Whether a kernel is being copied into its command, which must then have work-groups.
bool capture_local_memory();

}  // namespace sycl::detail
