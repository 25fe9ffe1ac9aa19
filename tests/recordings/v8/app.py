"""A program to profile: two threads that count."""

import threading
import time


def is_prime(n: int) -> bool:
    return all(n % d for d in range(2, int(n**0.5) + 1))


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def count_primes(end: float) -> None:
    while time.monotonic() < end:
        sum(map(is_prime, range(2, 5000)))


def main() -> None:
    end = time.monotonic() + 0.6
    worker = threading.Thread(target=count_primes, args=(end,), name="primes")
    worker.start()
    while time.monotonic() < end:
        fib(16)
    worker.join()


main()
