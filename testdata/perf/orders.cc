// Prices orders. Most of the time goes into one line of an inlined function.
#include <cstdio>
#include <cstdlib>

namespace shop {

struct Item {
  long id, cents;
};

template <int N> struct Catalog {
  Item items[N];

  const Item *find(long id) const {
    for (const Item &item : items)
      if (item.id % 1000003 == id)
        return &item;
    return items;
  }
};

Catalog<512> catalog;

__attribute__((noinline)) long price(long order) {
  return catalog.find(order % 512)->cents;
}

__attribute__((noinline)) long checksum(long sum) {
  for (int i = 0; i < 20; i++)
    sum = (sum * 31 + i) % 999983;
  return sum;
}

__attribute__((noinline)) long serve(long orders) {
  long total = 0;
  for (long order = 0; order < orders; order++)
    total = checksum(total + price(order));
  return total;
}

} // namespace shop

int main(int argc, char **argv) {
  for (long id = 0; id < 512; id++)
    shop::catalog.items[id] = {id, id * 7};
  std::printf("%ld\n", shop::serve(argc > 1 ? std::atol(argv[1]) : 500000));
}
