#pragma once

namespace dagwright {

inline constexpr const char* version = "0.3.0";

}  // namespace dagwright
