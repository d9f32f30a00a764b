#include "buffer_state.hpp"

#include <map>

#include "dagwright/seams/host_memory.hpp"
#include "event_details.hpp"
#include "failure.hpp"
#include "session.hpp"

namespace sycl::detail {
namespace {

using dagwright::AccessMode;

/// A host accessor would change the host data, which final data must leave alone.
void deliver(const dagwright::SubBuffer& range, const std::function<void(const void*)>& receive,
             dagwright::Origin where) {
  static const dagwright::Queue queue = Session::get().queues().take({});
  const std::unique_ptr<void, decltype(&dagwright::free_host_memory)> copy(
      dagwright::allocate_host_memory(range.size()), dagwright::free_host_memory);
  Session::get().runtime().wait(
      queue.submit(dagwright::CommandGroup::copy(range, copy.get(), range.size()), where), where);
  receive(copy.get());
}

/// A buffer's last act.
struct Ending {
  std::optional<dagwright::Buffer> buffer;
  host_data data;
  dagwright::Origin made_at;
  bool writes_back = true;
  bool has_final_data = false;  ///< Even an empty `receive` takes the place of the host data.
  std::function<void(const void*)> receive{};

  void operator()() {
    if (writes_back && receive) deliver(*buffer, receive, made_at);
    writes_back && !has_final_data ? buffer->destroy(made_at) : buffer->discard(made_at);
  }
};

/// Does `act` now, or has the reaper do it.
template <class Act>
void end_buffer(size_t bytes, bool now, Act act) {
  if (!now || current_duty == Duty::destroying_captures)
    return Session::get().release_later(bytes, std::move(act));
  try {
    act();
  } catch (const dagwright::Error& error) {
    end_unless_told(error);
  }
}

}  // namespace

class SharedStorage : public std::enable_shared_from_this<SharedStorage> {
 public:
  SharedStorage(size_t bytes, host_data data, property_list list, origin where)
      : properties(std::move(list)), ending{std::nullopt, std::move(data), to_runtime(where)} {
    if (bytes != 0) ending.buffer = Session::get().runtime().make_buffer(bytes, ending.data.address);
    using property::buffer::use_mutex;
    if (properties.has_property<use_mutex>() && ending.data.given_as != host_data::terms::copied) {
      program_mutex = properties.get_property<use_mutex>().get_mutex_ptr();
      // The program may write at any time.
      was_written = true;
    }
  }
  SharedStorage(const SharedStorage&) = delete;
  SharedStorage& operator=(const SharedStorage&) = delete;
  ~SharedStorage();

  const property_list properties;
  Ending ending;
  std::mutex* program_mutex = nullptr;
  std::atomic<bool> was_used = false;
  std::atomic<bool> was_written = false;
  std::mutex mutex;
  std::map<std::pair<size_t, size_t>, buffer_state> ranges_of_placeholders;
};

SharedStorage::~SharedStorage() {
  if (!ending.buffer) return;
  using terms = host_data::terms;
  const host_data& data = ending.data;
  const bool program_has_data = data.address != nullptr && data.given_as != terms::copied &&
                                (data.given_as != terms::shared || data.owner.use_count() > 1);
  ending.has_final_data |= !program_has_data || data.given_as == terms::read_only;
  ending.writes_back &= was_written.load();
  const bool must_block =
      program_has_data || program_mutex != nullptr || (ending.writes_back && ending.receive);
  const size_t bytes = ending.buffer->size();
  end_buffer(bytes, must_block || !was_used, std::move(ending));
}

buffer_state::~buffer_state() {
  if (!receive || !writes_back || !range || !storage->was_written) return;
  end_buffer(range->size(), true, [kept = storage, part = *range, to = std::move(receive)] {
    deliver(part, to, kept->ending.made_at);
  });
}

std::shared_ptr<buffer_state> buffer_state::share() {
  if (storage.use_count() != 0) return shared_from_this();
  return {storage->shared_from_this(), this};
}

buffer_state* lasting_state_of(buffer_state& buffer) {
  if (!buffer.is_sub_buffer) return &buffer;
  SharedStorage& storage = *buffer.storage;
  const dagwright::ByteRange bytes = buffer.range ? read(*buffer.range).range : dagwright::ByteRange{};
  const std::scoped_lock lock(storage.mutex);
  const auto [entry, is_new] = storage.ranges_of_placeholders.try_emplace({bytes.begin, bytes.end});
  if (is_new) {
    entry->second.storage = {std::shared_ptr<void>(), &storage};
    entry->second.range = buffer.range;
  }
  return &entry->second;
}

dagwright::Access buffer_state::use(bool reads, bool writes) const {
  storage->was_used.store(true, std::memory_order_relaxed);
  if (writes) storage->was_written.store(true, std::memory_order_relaxed);
  return range->access(!writes ? AccessMode::read : reads ? AccessMode::read_write : AccessMode::write);
}

const dagwright::Buffer& buffer_state::whole() const { return *storage->ending.buffer; }

std::mutex* buffer_state::program_mutex() const { return storage->program_mutex; }

size_t bytes_of(const size_t* extent, int dimensions, size_t element_bytes) {
  size_t bytes = element_bytes;
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    if (__builtin_mul_overflow(bytes, extent[dimension], &bytes))
      fail(errc::invalid, "a range is too large for 64 bits");
  }
  return bytes;
}

std::shared_ptr<buffer_state> make_buffer(size_t bytes, host_data data, const property_list& list,
                                          origin where) {
  auto made = std::make_shared<buffer_state>();
  made->storage =
      translating([&] { return std::make_shared<SharedStorage>(bytes, std::move(data), list, where); });
  if (bytes != 0) made->range = *made->storage->ending.buffer;
  return made;
}

std::shared_ptr<buffer_state> make_sub_buffer(const buffer_state& parent, size_t offset, size_t bytes) {
  if (parent.is_sub_buffer) fail(errc::invalid, "a sub-buffer cannot have sub-buffers");
  auto made = std::make_shared<buffer_state>();
  made->storage = parent.storage;
  made->is_sub_buffer = true;
  if (bytes != 0) made->range = parent.range->sub_buffer(offset, bytes);
  return made;
}

bool is_sub_buffer(const buffer_state& buffer) { return buffer.is_sub_buffer; }

const property_list& properties_of(const buffer_state& buffer) { return buffer.storage->properties; }

// What a sub-buffer is told must not cost its parent the write-back.
void set_write_back(buffer_state& buffer, bool wanted) {
  (buffer.is_sub_buffer ? buffer.writes_back : buffer.storage->ending.writes_back) = wanted;
}

void set_final_data(buffer_state& buffer, std::function<void(const void*)> receive) {
  if (buffer.is_sub_buffer) {
    buffer.receive = std::move(receive);
    return;
  }
  buffer.storage->ending.has_final_data = true;
  buffer.storage->ending.receive = std::move(receive);
}

std::shared_ptr<void> acquire(const buffer_use& use, origin where) {
  struct Hold {
    explicit Hold(buffer_state& held) : buffer(held.share()) { ++Session::get().accessors_held; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() {
      accessor.reset();
      --Session::get().accessors_held;
    }

    std::shared_ptr<buffer_state> buffer;
    std::optional<dagwright::HostAccessor> accessor;
  };
  if (!use.buffer->range) return nullptr;
  const auto hold = std::make_shared<Hold>(*use.buffer);
  const AccessMode mode = use.buffer->use(use.reads, use.writes).mode;
  hold->accessor = translating([&] { return use.buffer->range->acquire(mode, {}, to_runtime(where)); });
  return {hold, hold->accessor->data()};
}

void* host_address_of(buffer_state& buffer) {
  return buffer.range ? allocating([&] { return buffer.range->address_on_host(); }) : nullptr;
}

}  // namespace sycl::detail
