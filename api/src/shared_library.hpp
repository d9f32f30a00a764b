#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dagwright {

/// The symbol's address or, if it or the library is missing, null and why. The library stays loaded, since
/// vendors' drivers do not unload safely and a plug-in's code may still be referred to.
inline void* load_symbol(const std::string& library, const char* symbol, std::string& failure) {
  void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = loaded != nullptr ? dlsym(loaded, symbol) : nullptr;
  if (address == nullptr) failure = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps this per thread.
  return address;
}

/// The library's path on the program's search path, or else its bare name. `dlopen` searches only its
/// caller's path, and under GCC's sanitizers the caller is their own library.
inline std::string on_search_path(const std::string& name) {
  void* const program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (program == nullptr || dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) return name;
  std::vector<Dl_serinfo> storage(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, storage.data()) != 0) return name;
  for (const Dl_serpath& folder : std::span(&storage.front().dls_serpath[0], sizes.dls_cnt)) {
    const std::filesystem::path library = std::filesystem::path(folder.dls_name) / name;
    if (std::error_code unreadable; exists(library, unreadable)) return library;
  }
  return name;
}

}  // namespace dagwright
