#pragma once

namespace dagwright {

inline constexpr const char* version = "0.4.0";

}  // namespace dagwright
