"""The baseline for folded text: flat and cum as a short script would compute them."""

import sys
from collections import defaultdict


def main(path: str) -> None:
    flat: dict[str, int] = defaultdict(int)
    cum: dict[str, int] = defaultdict(int)
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            stack, count = line.rsplit(" ", 1)
            frames, value = stack.split(";"), int(count)
            flat[frames[-1]] += value
            for name in set(frames):
                cum[name] += value
    for name in sorted(cum, key=lambda name: (-flat[name], -cum[name], name))[:20]:
        print(f"{name}|{flat[name]}|{cum[name]}")


main(sys.argv[1])
