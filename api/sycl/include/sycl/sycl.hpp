#pragma once

#if __cplusplus < 202002L
#error "dagwright's SYCL needs C++20: compile with -std=c++20"
#endif

// Programs expect these to come with this header.
#include <cassert>
#include <iostream>

#include "sycl/kernel/atomic.hpp"
#include "sycl/kernel/functional.hpp"
#include "sycl/kernel/math.hpp"
#include "sycl/scheduling/accessor.hpp"
#include "sycl/scheduling/buffer.hpp"
#include "sycl/scheduling/queue.hpp"
#include "sycl/scheduling/usm.hpp"

#define SYCL_LANGUAGE_VERSION 202012L
#define SYCL_IMPLEMENTATION_DAGWRIGHT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1
#define SYCL_DEVICE_COPYABLE 1
#define SYCL_EXTERNAL
