#pragma once

#include <bit>
#include <boost/container/small_vector.hpp>

#include "async_errors.hpp"
#include "dagwright/ids.hpp"
#include "sycl/scheduling/common.hpp"
#include "sycl/scheduling/event.hpp"

namespace sycl::detail {

class Profile;

/// It does not own its details, or each event would keep alive all those before it.
struct Dependency {
  event_token token;
  std::weak_ptr<event_details> details;
  std::shared_ptr<AsyncErrors> errors;
  std::shared_ptr<Profile> profile;
};
using Dependencies = boost::container::small_vector<Dependency, 1>;

/// The events of a queue share one, except those with a profile or dependencies.
struct event_details {
  std::shared_ptr<AsyncErrors> errors;
  std::shared_ptr<Profile> profile{};
  Dependencies dependencies{};
};

inline dagwright::Event to_runtime(const event_token& token) {
  return std::bit_cast<dagwright::Event>(token);
}
inline dagwright::Origin to_runtime(origin where) { return {where.file, where.line}; }

}  // namespace sycl::detail
