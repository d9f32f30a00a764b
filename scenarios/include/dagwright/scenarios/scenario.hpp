#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "dagwright/argument_mask.hpp"
#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/settings.hpp"
#include "dagwright/runtime.hpp"

namespace dagwright::scenarios {

using formats::Expression;
using Indexes = std::span<const std::int64_t>;

/// The most words that one command may touch.
inline constexpr std::size_t max_words_per_command = 2048;

inline constexpr std::size_t max_queues = 4096;
inline constexpr std::size_t max_threads = 1024;

/// A use of a name in a step: `a`, `u(i)` or, in a list, `u(0 .. k)`.
struct Reference {
  /// Both ends are included. It is empty if `last` is less than `first`.
  struct Span {
    std::int64_t first;
    std::int64_t last;
  };

  std::string name;
  std::uint32_t base = 0;   ///< Where a declared name's members begin, or else the number of the name.
  std::uint32_t count = 0;  ///< Of a declared name's members; 0 if any index will do.
  std::optional<Expression> first;
  std::optional<Expression> last;

  /// The members' indexes. Throws `InputError` if one is out of range.
  Span span(Indexes indexes) const {
    const std::int64_t low = first ? first->evaluate(indexes) : 0;
    return !first || (!last && low >= 0 && std::cmp_less(low, count)) ? Span{low, low}
                                                                      : checked_span(low, indexes);
  }
  Span checked_span(std::int64_t low, Indexes indexes) const;
  /// For a declared name and no range: the member's position in the scenario's table.
  std::uint32_t member(Indexes indexes) const {
    return base + static_cast<std::uint32_t>(span(indexes).first);
  }
  std::string spelled(std::int64_t index) const;
};

struct AccessReference {
  Reference objects;
  AccessMode mode;
};

/// An argument of a kernel with its own source.
struct Parameter {
  enum class Type : std::uint8_t { int32, int64, float32, float64, pointer };

  Type type{};
  std::optional<Expression> whole{};
  double real = 0;  ///< For a number that is not whole.
  std::optional<AccessReference> storage{};
};

enum class StepKind : std::uint8_t {
  kernel,
  host_task,
  copy,
  fill,
  barrier,
  acquire,
  release,
  wait_event,
  wait_queue,
  query,
  poll,
  flush,
  destroy,
  free,
  lock,
  unlock,
  set,
  await,
  send,
  receive,
  work,
  repeat,
  throw_error,
};

struct Step {
  StepKind kind{};
  std::uint32_t number = 0;  ///< Unique in the scenario.
  formats::Place place;
  std::optional<Expression> when;

  std::optional<Reference> subject;  ///< What follows the step's keyword. A copy from `host` has none.
  std::optional<Reference> other;    ///< A copy's destination, unless it is `host`; or a channel.
  std::optional<Reference> queue;    ///< The first queue if none.
  std::optional<Reference> event;
  std::vector<Reference> after;
  std::vector<AccessReference> accesses;
  std::vector<Parameter> parameters;

  std::optional<Expression> amount;  ///< A time, a number of bytes, or a number of rounds.
  AccessMode mode = AccessMode::read_write;
  std::string text;  ///< A host task's label, or what it throws.
  std::vector<Step> body;
};

struct ThreadScript {
  std::string name;
  std::vector<Step> steps;
  std::uint32_t event_names = 0;
};

struct QueueSpec {
  std::string name;
  QueueOptions options;
};

/// A buffer or a piece of memory that lies within no other.
struct Allocation {
  std::string name;
  bool tracked = false;
  std::size_t size = 0;
  MemoryKind kind = MemoryKind::device;
  DeviceId device{};
  bool used_on_device = false;   ///< By a kernel or a fill.
  bool used_on_host = false;     ///< By a host task or accessor.
  bool all_bytes_count = false;  ///< Copies can carry a byte from between its words into a word.
  bool opaque = false;           ///< It may hold what a kernel of the user's wrote, so it has no words.
  bool freed = false;            ///< Some step may free it.
};

/// Anything that a step can name: an allocation, or a range of one.
struct StorageObject {
  std::string name;
  std::uint32_t allocation = 0;
  ByteRange range;
  bool is_sub_range = false;
  std::uint32_t first_word = 0;
  std::uint32_t word_count = 0;
};

/// The bytes at the start of an object that carry data. It stops short of 8 at the next object's edge.
struct Word {
  std::uint32_t allocation = 0;
  ByteRange range;
};

/// A kernel of the user's, which takes no part in the data that a run carries.
struct OwnKernel {
  std::string entry;
  std::string cuda_source{};
  std::string opencl_source{};
  LaunchShape shape;
};

struct KernelSpec {
  std::string name;
  std::shared_ptr<const OwnKernel> own;
  LaunchCost cost;
  ArgumentMask extra_arguments;  ///< An entry for each, which says whether it is eliminated.
  Nanoseconds compile_ns = -1;
  bool used = false;
  std::size_t most_words = 0;  ///< No launch touches more.
};

struct Scenario {
  std::string file;
  std::string description;
  std::uint32_t devices = 1;
  bool shared_context = false;
  std::vector<QueueSpec> queues;
  std::vector<Allocation> allocations;
  std::vector<StorageObject> objects;
  std::vector<Word> words;
  std::vector<KernelSpec> kernels;
  std::vector<ThreadScript> threads;
  std::size_t largest_host_copy = 0;  ///< How large the memory that `host` stands for must be.

  std::span<const Word> words_of(const StorageObject& object) const {
    return std::span(words).subspan(object.first_word, object.word_count);
  }
};

/// The option that gave a param its value, for messages; `--set` if it is not listed.
using ParamOptions = std::map<std::string, std::string>;

/// `params` replace the file's. Throws `InputError` with the file, line, column and cause.
Scenario parse_scenario(const formats::Source& source, const formats::Overrides& params = {},
                        const ParamOptions& options = {});
/// From a file or, if there is none of that name, from the shipped scenarios. It also refuses one that
/// submits nothing.
Scenario load_scenario(const std::string& name_or_path, const formats::Overrides& params = {},
                       const ParamOptions& options = {});

std::span<const formats::ShippedFile> shipped_scenarios();

}  // namespace dagwright::scenarios
