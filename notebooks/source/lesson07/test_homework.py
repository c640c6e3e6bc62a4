"""The homework is solved again by another method, from the text that a student is shown."""

import re

from tests.lessons.solving import (
    require_same_answers,
)


def solve(text, padding, n, table):
    up = down = 0
    for users, size, value in re.findall(r"\| (\d+) \| (\d+) \| (\S+) \|", text):
        slots = [float(value)] + [None] * (max(int(size), padding) - 1)
        up += int(users) / len(slots) * (1 + slots[0]) / 2
        down += int(users) / len(slots) * (1 - slots[0]) / 2
    a, b, p = 0.5, 0.2, 0.8
    rest = (n - up - down) * b / 2
    n1, n2 = a * (p * up + (1 - p) * down) + rest, a * (p * down + (1 - p) * up) + rest
    mean = (n1 - n2) * (a - b) / (a * (2 * p - 1) * (n1 + n2 - n * b))
    return padding * ((n1 + n2) / n - b) / (a - b), mean


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
