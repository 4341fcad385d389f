"""A plan of a few hundred members over three years, in which heart failure foretells admissions."""

from datetime import date, timedelta

import numpy as np

from tests.plan import admission, line, span

BEGINS, ENDS = date(2021, 1, 1), date(2023, 12, 31)
MEMBERS = 300


def is_ill(member):
    return int(member[1:]) % 4 == 0


def plan(members=MEMBERS):
    """Lines and spans. The ill are admitted ten times as often, and every other admission is an infarction."""
    draw, lines = np.random.default_rng(0), []
    ids = [f"P{number}" for number in range(members)]

    def days(count):
        return [BEGINS + timedelta(days=int(day)) for day in draw.integers(0, (ENDS - BEGINS).days - 5, count)]

    for member in ids:
        code = "I509" if is_ill(member) else "J069"
        lines += [line(f"{member}-v{n}", member, day, diagnosis_code_1=code) for n, day in enumerate(days(12))]
        for n, day in enumerate(days(draw.poisson(5 if is_ill(member) else 0.5))):
            end, code = day + timedelta(days=int(draw.integers(1, 5))), "I214" if n % 2 else "J189"
            lines.append(admission(f"{member}-a{n}", member, day, end, diagnosis_code_1=code))
    lines += [line(f"last-{member}", member, ENDS) for member in ids[:5]]
    return lines, [span(member, BEGINS, birth_date=f"19{40 + n % 50}-05-17") for n, member in enumerate(ids)]
