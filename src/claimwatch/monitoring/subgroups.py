"""Results by age, sex and race, with small cells hidden."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import years_between
from claimwatch.learning.metrics import auroc_interval

SMALLEST_CELL = 11
FEWEST_FOR_AUROC = 5  # with fewer events its interval cannot be trusted
AGE_BANDS = {"0 to 17": 0, "18 to 49": 18, "50 to 64": 50, "65 to 74": 65, "75 to 84": 75, "85 and over": 85}
UNKNOWN = "unknown"
FIGURES = ("scored", "observed", "expected", "auroc", "auroc_low", "auroc_high", "predicted_total", "actual_total")


def by_subgroup(snapshot: Snapshot, rows: pd.DataFrame) -> pd.DataFrame:
    """The figures of each group. Rows have member_id, outcome, is_event, score, probability; age or predicted_on."""
    people = snapshot.read("monitoring/people.sql").set_index("member_id").reindex(rows["member_id"])
    known = people.set_axis(rows.index).assign(**rows.filter(["age", "sex"]))
    if "age" not in known:
        on = rows.get("predicted_on", pd.Series(pd.Timestamp(snapshot.as_of), rows.index))
        known["age"] = years_between(known["birth_date"], on)
    band = pd.cut(known["age"].astype(float), [*AGE_BANDS.values(), np.inf], right=False, labels=list(AGE_BANDS))
    groups = {"age": band, "sex": known["sex"], "race": known["race"]}
    tables = [guarded(rows, group).assign(dimension=name) for name, group in groups.items()]
    return pd.concat(tables, ignore_index=True)


def guarded(rows: pd.DataFrame, group: pd.Series) -> pd.DataFrame:
    """One row for each group, without the figures of a small one.

    Totals are published, so the hidden groups' sum can be had by subtraction. More are therefore hidden,
    smallest first, until that sum is no small cell and is not one group's alone.
    """
    group = group.astype("str").fillna(UNKNOWN)
    parts = {str(name): part for name, part in rows.groupby(group)}
    hidden = [name for name, part in parts.items() if _is_small(part)]
    for name in sorted(set(parts) - set(hidden), key=lambda name: (len(parts[name]), name)):
        if hidden and (len(hidden) == 1 or _is_small(rows[group.isin(hidden)])):
            hidden.append(name)
    shown = {name: figures(part) for name, part in parts.items() if name not in hidden}
    table = pd.DataFrame(
        [{"subgroup": name, "is_hidden": name in hidden, **shown.get(name, {})} for name in parts],
        columns=["subgroup", "is_hidden", *FIGURES],
    )
    return table.astype({"scored": "Int64", "observed": "Int64"})


def figures(rows: pd.DataFrame) -> dict[str, float]:
    event = rows["is_event"].to_numpy()
    counts = {
        "scored": len(rows),
        "observed": int(event.sum()),
        "expected": rows["probability"].sum(skipna=False),
        "predicted_total": rows["score"].sum(),
        "actual_total": rows["outcome"].sum(),
    }
    if min(counts["observed"], len(rows) - counts["observed"]) < FEWEST_FOR_AUROC:
        return counts
    return counts | auroc_interval(event, rows["score"].to_numpy(), rows["member_id"])


def _is_small(rows: pd.DataFrame) -> bool:
    """People are counted, not rows: one member may be scored in many months."""
    event = rows["is_event"]
    return min(rows["member_id"][event].nunique(), rows["member_id"][~event].nunique()) < SMALLEST_CELL
