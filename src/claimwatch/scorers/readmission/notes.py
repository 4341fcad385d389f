"""The words of a stay's own notes. Text is counted batch by batch and never held whole."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.word_counts import added_up, count_words
from claimwatch.warehouse.copy import read_batches

SIGNING_DAYS = 7
"""A discharge summary is often signed some days after the discharge that it describes."""


def note_words(snapshot: Snapshot, admissions: pd.DataFrame, discharged_at: pd.Series, back_at: pd.Series) -> pd.Series:
    """For each stay, the words of its admissions' notes that were written in time.

    `admissions` has a claim_id and the `row` of its stay. `back_at` is when the member's next stay began.
    """
    deadline = _deadline(discharged_at, back_at)
    wanted = admissions.set_index("claim_id")["row"]
    rows, words = [np.empty(0, int)], [count_words(pd.Series([], dtype="str"))]
    for notes in read_batches(snapshot.db, "readmission/notes.sql", **snapshot.params):
        row = notes["claim_id"].map(wanted)
        in_time = notes["written_at"] <= row.map(deadline)
        rows.append(row[in_time].to_numpy(int))
        words.append(count_words(notes.loc[in_time, "text"]))
    return added_up(pd.concat(words), np.concatenate(rows), len(discharged_at))


def _deadline(discharged_at: pd.Series, back_at: pd.Series) -> pd.Series:
    """The last moment for a note. One written after a return may tell of it.

    Were the return the only limit, a missing summary would itself tell of one. So all stays share a short limit too.
    """
    left_on, back_on, second = discharged_at.dt.normalize(), back_at.dt.normalize(), pd.Timedelta(seconds=1)
    # Some notes have a day and no time, so none from the day of a return counts, unless it is the discharge's too.
    before_return = back_at.where(back_on == left_on, back_on - second)
    return pd.concat([left_on + pd.Timedelta(days=SIGNING_DAYS + 1) - second, before_return], axis=1).min(axis=1)
