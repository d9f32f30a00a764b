#pragma once

#include "sycl/kernel/bodies.hpp"

// Turns a kernel's C++ type into functions that the runtime can call.
namespace sycl::detail {

/// Up to this many threads in a block, a GPU kernel may use all the registers that a thread can have.
inline constexpr int narrow_block = 256;
inline constexpr int wide_block = 1024;

struct gpu_function {
  void* handle = nullptr;  ///< A `CUfunction`.
  bool awaits_predecessor = false;
  const char* error = nullptr;
};

struct kernel_record;

/// There is one for each kernel of the program.
struct kernel_type {
  const char* signature;  ///< Has the kernel's name in it.
  size_t body_bytes;
  bool has_groups;
  void (*run)(const void* body, size_t first, size_t last) noexcept;
  /// Null if the host can move the body as bytes. Otherwise it goes by pointer, and this deletes it.
  void (*destroy)(const void* body);
  gpu_function (*find_on_gpu)(int device, bool wide);  ///< Null unless nvcc compiled it.
  kernel_record* records[2]{};                         ///< The runtime's own, narrow and wide.
};

template <class Body>
inline constexpr bool moves_as_bytes =
    std::is_trivially_destructible_v<Body> && alignof(Body) <= 8 && sizeof(Body) <= 512;

template <class Name>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

template <class Body>
void run_body(const void* body, size_t first, size_t last) noexcept {
  // The compiler knows that no store of the kernel's changes a local copy.
  std::conditional_t<moves_as_bytes<Body>, const Body, const Body&> own = *static_cast<const Body*>(body);
  own.run(first, last);
}

template <class Body>
void destroy_body(const void* body) {
  delete static_cast<const Body*>(body);
}

#ifdef __CUDACC__
template <class Body, int MostThreads>
__global__ void __launch_bounds__(MostThreads) gpu_entry(const Body body) {
#if __CUDA_ARCH__ >= 900
  // A batch may launch this before its predecessor has ended. Loads from memory that the compiler takes for
  // constant could move above the wait, but not above a branch on a clock that is read after it.
  unsigned long long cycles;
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents; mov.u64 %0, %%clock64;"
               : "=l"(cycles)::"memory");
  if (cycles == ~0ULL) return;
#endif
  body.run_thread();
}

template <class Body>
gpu_function find_on_gpu(int device, [[maybe_unused]] bool wide) {
  void (*entry)(Body) = gpu_entry<Body, narrow_block>;
  if constexpr (Body::has_groups) entry = wide ? gpu_entry<Body, wide_block> : entry;
  cudaFunction_t handle = nullptr;
  cudaFuncAttributes attributes{};
  cudaError_t result = cudaSetDevice(device);
  if (result == cudaSuccess) result = cudaGetFuncBySymbol(&handle, reinterpret_cast<const void*>(entry));
  if (result == cudaSuccess)
    result = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(entry));
  return {handle, attributes.ptxVersion >= 90, result == cudaSuccess ? nullptr : cudaGetErrorString(result)};
}
#else
template <class Body>
inline constexpr std::nullptr_t find_on_gpu = nullptr;
#endif

template <class Name, class Body>
kernel_type& kernel_type_of() {
  static kernel_type type{
      signature_with<std::conditional_t<std::is_void_v<Name>, decltype(Body::kernel), Name>>(),
      sizeof(Body),
      Body::has_groups,
      run_body<Body>,
      moves_as_bytes<Body> ? nullptr : destroy_body<Body>,
      find_on_gpu<Body>};
  return type;
}

}  // namespace sycl::detail
