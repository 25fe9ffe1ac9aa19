"""A shop whose functions share callees, recurse, and wait."""

import time


def digest(count):
    return sum(number * number for number in range(count))


def discount(depth):
    return discount(depth - 1) if depth else digest(20_000)


def price():
    return digest(60_000) + discount(10)


def checkout():
    time.sleep(0.02)
    return price() + digest(10_000)


for _ in range(3):
    checkout()
