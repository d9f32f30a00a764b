// Solves Poisson's equation on the unit square by Jacobi's method, with buffers. It checks the result against
// the exact solution of the discrete equations. Usage: jacobi [POINTS ON A SIDE]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <sycl/sycl.hpp>
#include <utility>
#include <vector>

namespace {

using Grid = sycl::buffer<double, 2>;

/// The load is already multiplied by the square of the spacing. The border stays 0.
void sweep(sycl::queue& queue, Grid& load, Grid& from, Grid& to) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor f(load, group, sycl::read_only);
    const sycl::accessor u(from, group, sycl::read_only);
    const sycl::accessor next(to, group, sycl::write_only);
    group.parallel_for<class Sweep>(to.get_range() - 2, [=] DAGWRIGHT_KERNEL(sycl::id<2> inner) {
      const size_t row = inner[0] + 1;
      const size_t column = inner[1] + 1;
      next[row][column] = (f[row][column] + u[row - 1][column] + u[row + 1][column] + u[row][column - 1] +
                           u[row][column + 1]) /
                          4;
    });
  });
}

double largest_difference(sycl::queue& queue, Grid& one, Grid& other) {
  sycl::buffer<double> largest(1);
  queue.submit(
      [&](sycl::handler& group) { group.fill(sycl::accessor(largest, group, sycl::write_only), 0.0); });
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor a(one, group, sycl::read_only);
    const sycl::accessor b(other, group, sycl::read_only);
    const sycl::accessor result(largest, group);
    const size_t side = one.get_range()[0];
    group.parallel_for<class Compare>(side, [=] DAGWRIGHT_KERNEL(size_t row) {
      double in_row = 0;
      for (size_t column = 0; column < side; ++column)
        in_row = sycl::fmax(in_row, sycl::fabs(a[row][column] - b[row][column]));
      sycl::atomic_ref<double, sycl::memory_order::relaxed, sycl::memory_scope::device>(result[0]).fetch_max(
          in_row);
    });
  });
  return sycl::host_accessor(largest, sycl::read_only)[0];
}

}  // namespace

int main(int count, char** words) try {
  const size_t side = count > 1 ? std::strtoul(words[1], nullptr, 10) : 34;
  if (side < 3) {
    std::fputs("usage: jacobi [POINTS ON A SIDE, at least 3]\n", stderr);
    return 2;
  }
  // A product of sines is an eigenvector of the five-point stencil, so its load is known exactly.
  const double angle = std::numbers::pi / static_cast<double>(side - 1);
  std::vector<double> exact(side * side);
  std::vector<double> load(side * side);
  for (size_t row = 0; row < side; ++row) {
    for (size_t column = 0; column < side; ++column) {
      const size_t point = row * side + column;
      exact[point] =
          std::sin(angle * static_cast<double>(row)) * std::sin(angle * static_cast<double>(column));
      load[point] = 4 * (1 - std::cos(angle)) * exact[point];
    }
  }

  sycl::queue queue;
  std::vector<double> solution(side * side);
  std::vector<double> scratch(side * side);
  const double last_change = 1e-7 * (1 - std::cos(angle));
  int sweeps = 0;
  {
    const sycl::range extent(side, side);
    Grid f(load.data(), extent);
    Grid u(solution.data(), extent);
    Grid v(scratch.data(), extent);
    do {
      for (const int goal = sweeps + 200; sweeps < goal; sweeps += 2) {
        sweep(queue, f, u, v);
        sweep(queue, f, v, u);
      }
    } while (largest_difference(queue, u, v) > last_change);
  }

  double error = 0;
  for (size_t point = 0; point < exact.size(); ++point) error += std::fabs(solution[point] - exact[point]);
  error /= static_cast<double>(exact.size());
  std::printf("%zu x %zu points on %s: %d sweeps, mean error %.1e\n", side, side,
              queue.get_device().get_info<sycl::info::device::name>().c_str(), sweeps, error);
  return error < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 4;
}
