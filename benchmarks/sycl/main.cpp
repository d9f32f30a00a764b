// Usage: sycl_benchmark WORKLOAD TASKS. After a warm-up, prints the nanoseconds for each task of one run.

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>

#include "workloads.hpp"

int main(int count, char** words) try {
  namespace work = dagwright::benchmarks::sycl_work;
  const std::map<std::string, double (*)(std::size_t)> workloads{{"chain", work::chain},
                                                                 {"independent", work::independent},
                                                                 {"in-order", work::in_order},
                                                                 {"backlog", work::backlog}};
  if (count != 3 || !workloads.contains(words[1])) {
    std::fputs("usage: sycl_benchmark chain|independent|in-order|backlog TASKS\n", stderr);
    return 2;
  }
  const auto run = workloads.at(words[1]);
  const std::size_t tasks = std::stoul(words[2]);
  run(std::min<std::size_t>(tasks, 500));
  std::printf("%.1f\n", run(tasks) / static_cast<double>(tasks));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
