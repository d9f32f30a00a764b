#pragma once

#include "dagwright/runtime.hpp"

// The shipped workloads, written against the C++ API. Each checks its results and returns nanoseconds,
// without its set-up.

namespace dagwright::benchmarks::api {

double chain(Runtime& runtime);
double many_readers(Runtime& runtime);
double independent(Runtime& runtime);
double stencil(Runtime& runtime);
double irregular(Runtime& runtime);
double md(Runtime& runtime);
double host_alternate(Runtime& runtime);
double round_trip(Runtime& runtime);

}  // namespace dagwright::benchmarks::api
