// A tiled Cholesky factorisation. Each tile is a buffer, so the runtime finds the task graph from the
// accessors alone. It checks the factor against the one that the matrix was made from.
// Usage: cholesky [TILES ON A SIDE]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

constexpr size_t width = 16;
using Tile = sycl::buffer<double, 2>;

/// One work-group factors the diagonal tile in local memory, a work-item for each row.
void factor(sycl::queue& queue, Tile& diagonal) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor tile(diagonal, group);
    const sycl::local_accessor<double, 2> a({width, width}, group);
    group.parallel_for<class Factor>(sycl::nd_range(width, width),
                                     [=] DAGWRIGHT_KERNEL(sycl::nd_item<1> item) {
                                       const size_t row = item.get_local_id(0);
                                       for (size_t column = 0; column < width; ++column)
                                         a[row][column] = tile[row][column];
                                       for (size_t step = 0; step < width; ++step) {
                                         if (row == step) a[row][step] = sycl::sqrt(a[row][step]);
                                         sycl::group_barrier(item.get_group());
                                         if (row > step) a[row][step] /= a[step][step];
                                         sycl::group_barrier(item.get_group());
                                         for (size_t column = step + 1; column <= row; ++column)
                                           a[row][column] -= a[row][step] * a[column][step];
                                       }
                                       for (size_t column = 0; column < width; ++column)
                                         tile[row][column] = column <= row ? a[row][column] : 0;
                                     });
  });
}

/// below = below * inverse(transpose(diagonal))
void solve(sycl::queue& queue, Tile& diagonal, Tile& below) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor l(diagonal, group, sycl::read_only);
    const sycl::accessor b(below, group);
    group.parallel_for<class Solve>(width, [=] DAGWRIGHT_KERNEL(size_t row) {
      for (size_t column = 0; column < width; ++column) {
        double rest = b[row][column];
        for (size_t k = 0; k < column; ++k) rest -= b[row][k] * l[column][k];
        b[row][column] = rest / l[column][column];
      }
    });
  });
}

/// target -= left * transpose(right)
void update(sycl::queue& queue, Tile& left, Tile& right, Tile& target) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor a(left, group, sycl::read_only);
    const sycl::accessor b(right, group, sycl::read_only);
    const sycl::accessor c(target, group);
    group.parallel_for<class Update>({width, width}, [=] DAGWRIGHT_KERNEL(sycl::id<2> at) {
      double sum = 0;
      for (size_t k = 0; k < width; ++k) sum += a[at[0]][k] * b[at[1]][k];
      c[at] -= sum;
    });
  });
}

/// The answer: lower triangular, with a strong diagonal.
double expected(size_t row, size_t column) {
  if (column >= row) return column == row ? 2 + static_cast<double>(row % 3) : 0;
  return std::sin(static_cast<double>(7 * row + 3 * column)) / static_cast<double>(row);
}

template <class Visit>
void for_each_element(Tile& tile, size_t tile_row, size_t tile_column, const Visit& visit) {
  const sycl::host_accessor elements(tile);
  for (size_t row = 0; row < width; ++row) {
    for (size_t column = 0; column < width; ++column)
      visit(tile_row * width + row, tile_column * width + column, elements[row][column]);
  }
}

}  // namespace

int main(int count, char** words) try {
  const size_t side = count > 1 ? std::strtoul(words[1], nullptr, 10) : 12;
  if (side == 0) {
    std::fputs("usage: cholesky [TILES ON A SIDE, at least 1]\n", stderr);
    return 2;
  }
  sycl::queue queue;
  std::vector<std::vector<Tile>> tiles(side);
  for (size_t i = 0; i < side; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      for_each_element(tiles[i].emplace_back(sycl::range(width, width)), i, j,
                       [](size_t row, size_t column, double& element) {
                         element = 0;
                         for (size_t k = 0; k <= column; ++k)
                           element += expected(row, k) * expected(column, k);
                       });
    }
  }

  for (size_t k = 0; k < side; ++k) {
    factor(queue, tiles[k][k]);
    for (size_t i = k + 1; i < side; ++i) solve(queue, tiles[k][k], tiles[i][k]);
    for (size_t i = k + 1; i < side; ++i) {
      for (size_t j = k + 1; j <= i; ++j) update(queue, tiles[i][k], tiles[j][k], tiles[i][j]);
    }
  }

  double error = 0;
  for (size_t i = 0; i < side; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      for_each_element(tiles[i][j], i, j, [&](size_t row, size_t column, double element) {
        error += std::fabs(element - expected(row, column));
      });
    }
  }
  std::printf("%zu x %zu elements on %s: total error %.1e\n", side * width, side * width,
              queue.get_device().get_info<sycl::info::device::name>().c_str(), error);
  return error < 1e-9 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 4;
}
