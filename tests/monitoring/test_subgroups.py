import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.monitoring.subgroups import guarded


def table(groups, months=1):
    """Groups are given as (members with the event, members without)."""
    people = [(name, int(n < events)) for name, (events, others) in groups.items() for n in range(events + others)]
    rows = pd.DataFrame(people, columns=["group", "outcome"]).assign(
        score=0.1, probability=0.1, is_event=pd.col("outcome") > 0
    )
    rows = pd.concat([rows.assign(member_id=rows.index)] * months, ignore_index=True)
    return guarded(rows, rows["group"]).set_index("subgroup")


@pytest.mark.parametrize(
    ("groups", "hidden"),
    [
        ({"a": (11, 11), "b": (50, 500)}, ""),
        ({"a": (10, 90), "b": (50, 500)}, "ab"),
        ({"a": (90, 10), "b": (20, 200), "c": (50, 500)}, "ab"),
        ({"a": (6, 90), "b": (6, 90), "c": (50, 500)}, "ab"),
        ({"a": (2, 90), "b": (3, 90), "c": (20, 200), "d": (50, 500)}, "abc"),
        ({"a": (0, 40)}, "a"),
    ],
)
def test_small_cells_and_their_complements_are_hidden(groups, hidden):
    found = table(groups)
    assert "".join(found.index[found["is_hidden"]]) == hidden
    assert found[found["is_hidden"]].drop(columns="is_hidden").isna().all(axis=None)


def test_a_member_scored_every_month_is_still_one_person():
    assert table({"a": (2, 20), "b": (20, 20)}, months=12)["is_hidden"].all()


@given(st.dictionaries(st.sampled_from("abcde"), st.tuples(st.integers(0, 25), st.integers(1, 25)), min_size=1))
def test_no_small_cell_is_shown_or_left_by_subtraction(groups):
    found = table(groups)
    shown = found[~found["is_hidden"]]
    assert (shown["observed"] >= 11).all() and (shown["scored"] - shown["observed"] >= 11).all()
    if 0 < len(shown) < len(found):
        events = sum(events for events, _ in groups.values()) - shown["observed"].sum()
        others = sum(map(sum, groups.values())) - shown["scored"].sum() - events
        assert min(events, others) >= 11 and len(found) - len(shown) >= 2
