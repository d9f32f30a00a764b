#include "compiler.hpp"

#include <memory>

#include "dagwright/error.hpp"
#include "vendor_compiler.hpp"

namespace dagwright::hw::gpu {
namespace {

void check(rtc::Result result, const char* action) {
  if (result != rtc::success) throw DeviceError(std::string(action) + " failed: " + rtc::explain(result));
}

struct ProgramDeleter {
  void operator()(rtc::Program program) const { rtc::destroy(&program); }
};

std::string read(rtc::Program program, rtc::Output output) {
  std::size_t size = 0;
  check(output.size(program, &size), "reading the compiler's output");
  std::string text(size, '\0');
  if (size != 0) check(output.contents(program, text.data()), "reading the compiler's output");
  return text;
}

std::string before_null(const std::string& text) { return text.substr(0, text.find('\0')); }

}  // namespace

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check(rtc::version(&major, &minor), "asking for the compiler's version");
  return std::string(rtc::name) + " " + std::to_string(major) + "." + std::to_string(minor);
}

Image compile(const KernelDefinition& kernel, const std::vector<std::string>& options) {
  rtc::Program program = nullptr;
  const std::string source = kernel.cuda_source + rtc::appendix(kernel.name);
  check(rtc::create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr), "starting the compiler");
  const std::unique_ptr<std::remove_pointer_t<rtc::Program>, ProgramDeleter> owner(program);
  // Asking for the lowered name serves C++ kernels and templates as well as extern "C" ones.
  check(rtc::add_name(program, kernel.name.c_str()), "naming the kernel");

  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  if (const rtc::Result result = rtc::compile(program, static_cast<int>(words.size()), words.data());
      result != rtc::success) {
    throw DeviceError("kernel " + kernel.name + " does not compile (" + rtc::explain(result) + "):\n" +
                      before_null(read(program, rtc::log)));
  }

  const char* entry = nullptr;
  check(rtc::lowered_name(program, kernel.name.c_str(), &entry), ("finding kernel " + kernel.name).c_str());
  const auto read_output = [&](rtc::Output output) { return read(program, output); };
  return {entry, before_null(rtc::early_code(read_output, entry)), read(program, rtc::code)};
}

}  // namespace dagwright::hw::gpu
