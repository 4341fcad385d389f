import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.synthetic import cells
from claimwatch.synthetic.simulation import draws


@given(st.floats(0.01, 5_000), st.integers(1, 400))
def test_chunks_cover_every_number_once_and_stay_within_their_size(total, size):
    numbers = [number for _, number in draws.chunks(0, total, size)]
    assert np.concatenate(numbers).tolist() == list(range(max(round(total), 1)))
    assert all(1 <= len(chunk) <= size for chunk in numbers)


@given(st.lists(st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(any), min_size=1, max_size=6))
def test_a_column_without_weight_is_never_picked(table):
    weights, rows = np.array(table), np.repeat(np.arange(len(table)), 50)
    assert weights[rows, draws.pick_by(np.random.default_rng(0), weights, rows)].all()


def test_bands_follow_the_score():
    assert draws.banded(np.array([9, 1, 5, 7]), (2, 1, 1)).tolist() == [2, 0, 0, 1]


def test_matching_reaches_the_shares_and_changes_only_the_surplus():
    own = np.repeat([0, 1], [8_000, 2_000])
    result = draws.matched(np.random.default_rng(0), own, (50, 30, 20))
    assert np.bincount(result) / len(own) == pytest.approx([0.5, 0.3, 0.2], abs=0.015)
    assert (result[own == 1] == 1).all()


@pytest.mark.parametrize("digits", [2, 4, 5, 15])
def test_ids_stay_distinct_when_their_digits_run_out(digits):
    ids = cells.ids(np.arange(200_000), digits)
    assert len(set(ids)) == len(ids)
    assert {len(str(each)) for each in ids[:90]} == {digits}


def test_money_keeps_its_sign_and_cents():
    assert cells.money(np.array([0, 5, -5, 123450, -8000])).to_pylist() == [
        "0.00",
        "0.05",
        "-0.05",
        "1234.50",
        "-80.00",
    ]
