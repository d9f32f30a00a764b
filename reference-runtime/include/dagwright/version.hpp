#pragma once

namespace dagwright {

inline constexpr const char* version = "0.2.0";

}  // namespace dagwright
