"""How often a classmate's number earns a homework point, by the size of the class.

Each student copies each classmate's answer to each part, exactly and rounded to three digits. A
copy counts if either earns the point. "Drawn blind" is the rate when no problem is drawn again.
"""

import secrets
import time

import numpy as np

from pckv_lib.classroom.marking import keys, setting

SIZES = (30, 100, 300, 1000)


def rates(key: keys.Key) -> list[float]:
    """For each part, the share of ordered pairs of students in which the copy earns the point."""
    found = []
    for own in np.array([list(given["answers"].values()) for given in key.values()]).T:
        margins = np.array([keys.margin(answer) for answer in own])
        copies = np.array([own, [float(f"{answer:.3g}") for answer in own]])
        earns = (abs(copies[:, :, None] - own) <= margins).any(axis=0)
        found.append((earns.sum() - len(own)) / (len(own) * (len(own) - 1)))
    return found


def one_in(rate: float) -> str:
    return f"1 in {1 / rate:,.0f}" if rate else "none"


def main() -> None:
    problems, secret = list(map(setting.Problem, setting.lessons())), secrets.token_bytes(32)
    students = [f"s{number}" for number in range(max(SIZES))]
    print("| class | all parts | the worst part | seconds to draw |\n|---|---|---|---|")
    for size in SIZES:
        start = time.process_time()
        drawn = [keys.extend({}, students[:size], p.draw, secret, p.name) for p in problems]
        seconds = time.process_time() - start
        found = np.concatenate([rates(key) for key in drawn])
        print(f"| {size:,} | {one_in(found.mean())} | {one_in(found.max())} | {seconds:.1f} |")
    alone = [
        {who: keys.extend({}, [who], p.draw, secret, p.name)[who] for who in students}
        for p in problems
    ]
    found = np.concatenate([rates(key) for key in alone])
    print(f"| drawn blind | {one_in(found.mean())} | {one_in(found.max())} | |")


if __name__ == "__main__":
    main()
