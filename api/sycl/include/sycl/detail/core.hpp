#pragma once

// Programs for DPC++ include its parts by this name.
#include "sycl/sycl.hpp"
