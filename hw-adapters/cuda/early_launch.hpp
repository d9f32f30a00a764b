#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dagwright::hw::gpu {

/// In a chain of short kernels, most of the device's time goes on launching each after the last has ended.
/// From compute capability 9.0 that can overlap (programmatic dependent launch), but only for a kernel that
/// itself waits for its predecessor before it touches memory.
///
/// This puts that wait, and then the signal that lets the successor launch, at the very start of `entry` in
/// PTX that NVRTC wrote. Every thread runs it first, so the kernel's own code sees what it would in stream
/// order. Returns nothing where that is not certain.
std::optional<std::string> prepare_for_early_launch(std::string ptx, std::string_view entry);

}  // namespace dagwright::hw::gpu
