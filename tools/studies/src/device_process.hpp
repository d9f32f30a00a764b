#pragma once

#include <sys/types.h>

#include <vector>

#include "dagwright/studies/compare.hpp"

namespace dagwright::studies {

/// Runs trials on a device, in a child process. Real threads and devices cannot be stopped where they stand,
/// and a failed device stays failed, so the child is replaced after any run that does not complete.
class DeviceProcess {
 public:
  enum class Job : std::uint8_t {
    time,
    check_order,    ///< A misorder is the explanation of a run that completed.
    bare_launches,  ///< On the trial's device. The elapsed time is that of one launch.
  };

  explicit DeviceProcess(const std::vector<Trial>& trials) : trials_(trials) {}
  DeviceProcess(const DeviceProcess&) = delete;
  DeviceProcess& operator=(const DeviceProcess&) = delete;
  ~DeviceProcess() { stop(); }

  /// One run, within the trial's budget. Throws `InputError`, and `DeviceError` if the device cannot be
  /// opened.
  RunResult run(std::size_t trial, Job job = Job::time);

 private:
  void start();
  /// Returns the child's wait status.
  int stop();

  const std::vector<Trial>& trials_;
  pid_t child_ = 0;
  int socket_ = -1;
};

}  // namespace dagwright::studies
