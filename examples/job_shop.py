"""Schedule the steps of some jobs on their machines, so that the last step ends as early as possible.

puzzlesat solve examples/job_shop.py examples/job_shop.in --optimal
puzzlesat compare examples/job_shop.py examples/job_shop.in --optimal --set machines=no-overlap,orders
"""

import re
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from puzzlesat import Formula, Impossible


class Shop(NamedTuple):
    machine: dict[tuple[int, int], int]  # Both are keyed by step, which is (job, place in the job), from 0.
    duration: dict[tuple[int, int], int]


def read(text):
    """Read a line "jobs machines", then a line of pairs "machine duration" for each job, or Taillard's two tables."""
    rows = list(numbered_rows(text))
    has_titles = re.search(r"(?im)^\s*machines\s*$", text)  # Taillard's own files also give seeds and bounds.
    if not rows or len(rows[0][1]) not in (range(2, 7) if has_titles else [2]) or 0 in rows[0][1][:2]:
        raise ValueError(f'line {rows[0][0] if rows else 1} should be "jobs machines", two numbers above 0')
    (first, (jobs, machines, *_)), *rows = rows
    is_taillards = has_titles or (len(rows) == 2 * jobs and len(rows[0][1]) == machines)
    height, width = (2 * jobs, machines) if is_taillards else (jobs, 2 * machines)
    if len(rows) != height:
        raise ValueError(f"line {first} announces {height} lines of numbers, and {len(rows)} follow; give one instance")
    for at, row in rows:
        if len(row) != width:
            raise ValueError(f"line {at} has {len(row)} numbers, and {machines} machines need {width}")
    if is_taillards:  # The table of durations comes first, and machines count from 1.
        routes = [(at, [one - 1 for one in row]) for at, row in rows[jobs:]]
        durations = [row for _, row in rows[:jobs]]
    else:
        routes, durations = [(at, row[::2]) for at, row in rows], [row[1::2] for _, row in rows]
    for at, route in routes:
        if not {*route} <= {*range(machines)}:
            raise ValueError(
                f"line {at} names a machine that is not one of {machines}, from {1 if is_taillards else 0}"
            )
    return Shop(by_step(route for _, route in routes), by_step(durations))


def numbered_rows(text):
    """Yield each line's number and its numbers. Skip comments, lines of +++, and titles such as "10x10 shop"."""
    for at, line in enumerate(text.split("\n"), 1):
        words = re.findall(r'[^\s,;"]+', line.partition("#")[0])
        if not words or re.match(r"[A-Za-z]|\+\+\+|\d+x\d", words[0]):
            continue
        if not all(map(str.isdecimal, words)):
            raise ValueError(f"line {at} should have only whole numbers, 0 or more, not {line.strip()[:40]!r}")
        yield at, [int(word) for word in words]


def by_step(rows):
    return {(job, place): number for job, row in enumerate(rows) for place, number in enumerate(row)}


def read_answer(text):
    """Read a line for each job, with the start of each of its steps."""
    return by_step(row for _, row in numbered_rows(text))


def write_answer(start):
    jobs = sorted({job for job, _ in start})
    return "\n".join(" ".join(str(start[step]) for step in sorted(start) if step[0] == job) for job in jobs)


def successive(shop):
    return [(a, b) for a, b in pairwise(shop.machine) if a[0] == b[0]]


def competing(shop):
    return [(a, b) for a, b in combinations(shop.machine, 2) if shop.machine[a] == shop.machine[b]]


def check(shop, start):
    assert start.keys() == shop.duration.keys(), "each step needs one start"
    assert min(start.values()) >= 0, "no step may start before time 0"
    end = {step: start[step] + shop.duration[step] for step in start}
    for a, b in successive(shop):
        assert end[a] <= start[b], f"step {b} starts before step {a} ends"
    for a, b in competing(shop):
        assert end[a] <= start[b] or end[b] <= start[a], f"steps {a} and {b} overlap on machine {shop.machine[a]}"


def size(shop, start):
    return max(start[step] + shop.duration[step] for step in start)


def generate(random, *, jobs=3, machines=3):
    routes = [random.sample(range(machines), machines) for _ in range(jobs)]
    lines = ["  ".join(f"{machine} {random.randint(1, 9)}" for machine in route) + "\n" for route in routes]
    return f"{jobs} {machines}\n" + "".join(lines)


def solve(shop, ask, *, machines: Literal["no-overlap", "orders"] = "no-overlap"):
    """Give each step an integer for its start, and minimise a makespan that no step ends after.

    The setting `machines` chooses how steps are kept apart: by one global constraint for each machine, or by a Boolean
    for each two steps on a machine, which says which of them goes first.
    """
    formula, horizon = Formula(), sum(shop.duration.values())
    start = formula.integers("start", shop.duration, horizon, legend="job, place", meaning="the step's starting time")
    makespan = formula.integer("makespan", horizon, meaning="a time by which every step has ended")

    def ends_by(step, time, when=None):
        formula.linear([(1, time), (-1, start[step])], low=shop.duration[step], when=when)

    with formula.rule("a job's steps run in order"):
        for a, b in successive(shop):
            ends_by(a, start[b])
    with formula.rule("a machine runs one step at a time"):
        if machines == "no-overlap":
            for machine in sorted({*shop.machine.values()}):
                steps = [step for step in start if shop.machine[step] == machine]
                formula.no_overlap([start[step] for step in steps], [shop.duration[step] for step in steps])
        else:
            before = formula.booleans("before", competing(shop), legend="step, other", meaning="the step goes first")
            for a, b in before:
                ends_by(a, start[b], when=before[a, b])
                ends_by(b, start[a], when=-before[a, b])
    with formula.rule("every step ends by the makespan"):
        for step in start:
            ends_by(step, makespan)
    formula.minimise([(1, makespan)])

    def pin(answer):
        return [formula.has_value(start[step], time) for step, time in answer.items()]

    if assignment := ask(formula, pin=pin, objective_is_size=True):
        return {step: assignment.value(start[step]) for step in start}
    raise Impossible("no schedule exists")
