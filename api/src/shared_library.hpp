#pragma once

#include <dlfcn.h>

#include <string>

namespace dagwright {

/// The symbol's address or, if it or the library is missing, null and why. The library stays loaded, since
/// vendors' drivers do not unload safely and a plug-in's code may still be referred to.
inline void* load_symbol(const std::string& library, const char* symbol, std::string& failure) {
  void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = loaded != nullptr ? dlsym(loaded, symbol) : nullptr;
  if (address == nullptr) failure = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps this per thread.
  return address;
}

}  // namespace dagwright
