// A correct program on which a scheduler can hang. Record it, then check it:
//   dagwright record -o chain.yaml -- ./blocked_chain
//   dagwright check chain.yaml --policy dpcpp-early-exit

#include <sycl/sycl.hpp>

int main() {
  int sum = 0;
  int flag = 0;
  {
    sycl::queue queue;
    sycl::buffer a(&sum, sycl::range(1));
    sycl::buffer b(&flag, sycl::range(1));
    const auto add_one = [](sycl::handler& group, sycl::buffer<int>& target) {
      const sycl::accessor value(target, group, sycl::read_write_host_task);
      group.host_task([=] { ++value[0]; });
    };
    queue.submit([&](sycl::handler& group) { add_one(group, a); });
    const sycl::event second = queue.submit([&](sycl::handler& group) { add_one(group, a); });
    queue.submit([&](sycl::handler& group) {
      group.depends_on(second);
      add_one(group, b);
    });
    queue.wait();
  }
  return sum == 2 && flag == 1 ? 0 : 1;
}
