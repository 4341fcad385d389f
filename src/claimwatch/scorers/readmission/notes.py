"""The words of a stay's own notes. Text is counted batch by batch and never held whole."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.words import added_up, count_words
from claimwatch.warehouse.copy import read_batches


def note_words(snapshot: Snapshot, admissions: pd.DataFrame, discharged_at: pd.Series) -> pd.Series:
    """For each stay, the words of its admissions' notes that were written by the day of its discharge.

    `admissions` has a claim_id and the `row` of its stay. A later note, even an addendum, may tell of the return.
    """
    wanted = admissions.set_index("claim_id")["row"]
    rows, words = [np.empty(0, int)], [count_words(pd.Series([], dtype="str"))]
    for notes in read_batches(snapshot.db, "readmission/notes.sql", **snapshot.params):
        row = notes["claim_id"].map(wanted)
        in_time = notes["written_on"] <= row.map(discharged_at)
        rows.append(row[in_time].to_numpy(int))
        words.append(count_words(notes.loc[in_time, "text"]))
    return added_up(pd.concat(words), np.concatenate(rows), len(discharged_at))
