#pragma once

#include "sycl/sycl.hpp"

namespace cl {
namespace sycl = ::sycl;  // NOLINT(misc-unused-alias-decls)
}
