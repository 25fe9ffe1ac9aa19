// A program to profile: it prices orders, and keeps them.
const kept = [];

function isPrime(n) {
  for (let d = 2; d * d <= n; d++) if (n % d === 0) return false;
  return true;
}

function discount(order) {
  let primes = 0;
  for (let n = 2; n < 20000; n++) primes += isPrime(n + order.id);
  return primes % 10;
}

function makeOrder(id) {
  return { id, items: Array.from({ length: 2000 }, (_, i) => ({ sku: `größe-${i}`, cents: i })) };
}

function checkout(id) {
  const order = makeOrder(id);
  kept.push(order);
  return order.items.reduce((sum, item) => sum + item.cents, 0) - discount(order);
}

for (let id = 0; id < 60; id++) checkout(id);
globalThis.kept = kept;
