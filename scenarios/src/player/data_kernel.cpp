#include "dagwright/scenarios/data_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "dagwright/small_vector.hpp"

namespace dagwright::scenarios {
namespace {

static_assert(std::endian::native == std::endian::little, "a short word is the low bytes of a hash");

constexpr std::uint8_t length_bits = 0xf;
constexpr std::uint8_t read_bit = word_use(0, AccessMode::read);
constexpr std::uint8_t write_bit = word_use(0, AccessMode::write);

// With more registers, fewer threads would be resident than a kernel's share counts on.
constexpr const char* cuda_prelude = R"(
typedef unsigned long long u64;
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define IS_FIRST_OF_BLOCK (threadIdx.x == 0)
#define BLOCK_BARRIER __syncthreads()
#define IS_FIRST_THREAD (blockIdx.x == 0 && threadIdx.x == 0)
#define ATOMIC_ADD atomicAdd
#ifdef __HIPCC_RTC__
#define KERNEL extern "C" __global__
#define HAS_CYCLE_COUNTER
#else
#define KERNEL extern "C" __global__ __maxnreg__(32)
#define HAS_GLOBAL_TIMER
#endif
)";

constexpr const char* opencl_prelude = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong u64;
#define FUNCTION
#define KERNEL __kernel
#define GLOBAL __global
#define IS_FIRST_THREAD (get_global_id(0) == 0)
#define IS_FIRST_OF_BLOCK (get_local_id(0) == 0)
#define BLOCK_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define ATOMIC_ADD atom_add
#ifdef __NV_CL_C_VERSION
#define HAS_GLOBAL_TIMER
#endif
)";

// One thread of a block spins. On a GPU the rest hold their slots at a barrier, where they do not slow other
// blocks down. Counting cycles, or the rounds of a loop, only approximates the time.
constexpr const char* shared_functions = R"(
#ifdef HAS_GLOBAL_TIMER
FUNCTION u64 now_ns() { u64 time; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)); return time; }
FUNCTION void spin(u64 time_ns) {
  if (IS_FIRST_OF_BLOCK) for (const u64 start = now_ns(); now_ns() - start < time_ns;) {}
  BLOCK_BARRIER;
}
#elif defined(HAS_CYCLE_COUNTER)
FUNCTION void spin(u64 time_ns) {
  if (IS_FIRST_OF_BLOCK) for (const u64 start = clock64(); clock64() - start < time_ns * DAGWRIGHT_CLOCK_MHZ / 1000;) {}
  BLOCK_BARRIER;
}
#elif defined(__x86_64__)
FUNCTION u64 now_cycles() { uint low, high; __asm__ volatile("rdtsc" : "=a"(low), "=d"(high)); return upsample(high, low); }
FUNCTION void spin(u64 time_ns) {
  if (!IS_FIRST_OF_BLOCK) return;
  for (const u64 start = now_cycles(); now_cycles() - start < time_ns * DAGWRIGHT_CLOCK_MHZ / 1000;) {}
}
#else
FUNCTION void spin(u64 time_ns) {
  if (!IS_FIRST_OF_BLOCK) return;
  for (volatile u64 cycles = 0; cycles < time_ns * DAGWRIGHT_CLOCK_MHZ / 1000; cycles += 8) {}
}
#endif

FUNCTION u64 scramble(u64 value) {
  value += 0x9e3779b97f4a7c15UL;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9UL;
  value = (value ^ value >> 27) * 0x94d049bb133111ebUL;
  return value ^ value >> 31;
}

FUNCTION u64 load_word(GLOBAL unsigned char* word, int bytes, bool whole) {
  if (whole) return *(GLOBAL u64*)word;
  u64 value = 0;
  #pragma unroll 1
  for (int byte = 0; byte < bytes; ++byte) value |= (u64)word[byte] << 8 * byte;
  return value;
}

FUNCTION void store_word(GLOBAL unsigned char* word, int bytes, bool whole, u64 value) {
  if (whole) { *(GLOBAL u64*)word = value; return; }
  #pragma unroll 1
  for (int byte = 0; byte < bytes; ++byte) word[byte] = (unsigned char)(value >> 8 * byte);
}
)";

// The usual case comes first and has few jumps, since a short kernel's time goes on fetching its code. It
// reads before it spins and writes after, so that a command which starts early reads a stale word.
constexpr const char* kernel_template = R"(
typedef struct {{ unsigned char of[{words}]; }} Uses;

FUNCTION void carry(u64 identity, u64 time_ns, GLOBAL u64* digest, const Uses* uses, GLOBAL unsigned char* const* words, bool whole) {{
  const bool first = IS_FIRST_THREAD;
  u64 values[{words}];
  {unroll}
  for (int i = 0; i < {words}; ++i) values[i] = first && uses->of[i] & {read} ? load_word(words[i], uses->of[i] & {length}, whole) : 0;
  if (time_ns != 0) spin(time_ns);
  if (!first) return;
  u64 hash = scramble(identity);
  {unroll}
  for (int i = 0; i < {words}; ++i) hash = uses->of[i] & {read} ? scramble(hash ^ values[i]) : hash;
  {unroll}
  for (int i = 0; i < {words}; ++i)
    if (uses->of[i] & {write}) store_word(words[i], uses->of[i] & {length}, whole, hash);
  ATOMIC_ADD(digest, hash);
}}

KERNEL void {name}(u64 identity, u64 time_ns, GLOBAL u64* digest, Uses uses{parameters}) {{
  GLOBAL unsigned char* const words[{words}] = {{{addresses}}};
  u64 misfit = 0;
  {unroll}
  for (int i = 0; i < {words}; ++i) misfit |= ((u64)words[i] | uses.of[i]) & 7;
  if (__builtin_expect(misfit == 0, 1)) {{
    carry(identity, time_ns, digest, &uses, words, true);
  }} else {{
    carry(identity, time_ns, digest, &uses, words, false);
  }}
}}
)";

}  // namespace

void carry_data(std::uint64_t identity, std::uint64_t& digest, std::span<const std::uint8_t> uses,
                std::span<std::byte* const> words) {
  std::uint64_t hash = mix(identity);
  for (std::size_t word = 0; word < uses.size(); ++word) {
    if ((uses[word] & read_bit) == 0) continue;
    std::uint64_t value = 0;
    std::memcpy(&value, words[word], uses[word] & length_bits);
    hash = mix(hash ^ value);
  }
  for (std::size_t word = 0; word < uses.size(); ++word) {
    if ((uses[word] & write_bit) != 0) std::memcpy(words[word], &hash, uses[word] & length_bits);
  }
  // Relaxed, or the digest would order all commands in a race detector's eyes.
  std::atomic_ref(digest).fetch_add(hash, std::memory_order_relaxed);
}

void carry_data(const Arguments& arguments) {
  const std::span uses(static_cast<const std::uint8_t*>(arguments.data(uses_argument)),
                       arguments.size(uses_argument));
  SmallVector<std::byte*, 16> words;
  for (std::size_t word = 0; word < uses.size(); ++word)
    words.push_back(arguments.get<std::byte*>(first_word_argument + word));
  carry_data(arguments.get<std::uint64_t>(identity_argument), *arguments.get<std::uint64_t*>(digest_argument),
             uses, {words.data(), words.size()});
}

LaunchShape shape_for(double share, std::uint32_t resident_threads) {
  constexpr std::uint32_t lone_block = 32;
  constexpr std::uint32_t full_block = 256;
  if (share == 0 || resident_threads == 0) return {{1}, {lone_block}};
  return {{std::max(1U, static_cast<std::uint32_t>(std::lround(share * resident_threads / full_block)))},
          {full_block}};
}

KernelDefinition define_data_kernel(std::size_t number, std::size_t words,
                                    const ArgumentMask& extra_arguments) {
  constexpr std::size_t most_words_in_registers = 16;
  KernelDefinition kernel;
  kernel.name = fmt::format("kernel_{}", number);
  std::string parameters;
  std::string addresses;
  for (std::size_t word = 0; word < words; ++word) {
    parameters += fmt::format(", GLOBAL unsigned char* word_{}", word);
    addresses += fmt::format("word_{}, ", word);
  }
  ArgumentMask mask(first_word_argument + words);
  for (const bool eliminated : extra_arguments) {
    if (!eliminated) parameters += fmt::format(", u64 extra_{}", mask.size());
    mask.push_back(eliminated);
  }
  if (std::ranges::contains(mask, true)) kernel.argument_mask = encode_argument_mask(mask);
  const std::string text =
      shared_functions +
      fmt::format(kernel_template, fmt::arg("name", kernel.name), fmt::arg("words", words),
                  fmt::arg("parameters", parameters), fmt::arg("addresses", addresses),
                  fmt::arg("unroll", words <= most_words_in_registers ? "#pragma unroll" : ""),
                  fmt::arg("read", read_bit), fmt::arg("write", write_bit), fmt::arg("length", length_bits));
  kernel.cuda_source = cuda_prelude + text;
  kernel.opencl_source = opencl_prelude + text;
  kernel.host = [](const LaunchShape& /*shape*/, const Arguments& arguments) { carry_data(arguments); };
  return kernel;
}

}  // namespace dagwright::scenarios
