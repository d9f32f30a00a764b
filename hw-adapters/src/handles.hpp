#pragma once

#include <cstdint>

namespace dagwright::hw {

// A real adapter's handles are the addresses of its own objects.

template <class Handle, class Object>
Handle to_handle(Object* object) {
  return static_cast<Handle>(reinterpret_cast<std::uintptr_t>(object));
}

template <class Object, class Handle>
Object& from_handle(Handle handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<Object*>(static_cast<std::uintptr_t>(handle));
}

}  // namespace dagwright::hw
