"""How the report names sources, scorers and figures."""

import pandas as pd
from sqlalchemy import Connection

from claimwatch.monitoring.subgroups import SMALLEST_CELL
from claimwatch.sources import NAMES
from claimwatch.warehouse.statements import execute


def source_titles(db: Connection) -> dict[str, str]:
    """Each source's name, a plan's own claims first, saying so wherever the data is synthetic."""
    synthetic = set(execute(db, "select source from ledger.synthetic_source").scalars())
    in_order = sorted(NAMES, key=lambda name: (name != "claims", name != "cms_synpuf"))
    return {name: f"{name} (synthetic data)" if name in synthetic else name for name in in_order}


def percent(shares: pd.Series, decimals: int = 1) -> pd.Series:
    return shares.map(f"{{:.{decimals}%}}".format, na_action="ignore")


def with_interval(figures: pd.DataFrame) -> pd.Series:
    """AUROC and its 95% interval in one cell."""
    rows = figures[["auroc", "auroc_low", "auroc_high"]].astype(float).dropna()
    return pd.Series(["{:.3f} ({:.2f} to {:.2f})".format(*row) for row in rows.to_numpy()], rows.index, dtype="str")


def hidden_groups(rows: pd.DataFrame) -> list[str]:
    """A note on the rows of reporting.subgroup that are hidden, if any are."""
    hidden = rows[rows["is_hidden"]].sort_values("subgroup").groupby("dimension")["subgroup"].agg(", ".join)
    listed = "; ".join(f"{dimension} {groups}" for dimension, groups in hidden.items())
    why = f"as under {SMALLEST_CELL} members had or lacked the event, or subtraction would show such a group"
    return [f"Hidden, {why}: {listed}."] if listed else []


def subgroup_table(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of reporting.subgroup that are not hidden, for reading."""
    rows = rows[~rows["is_hidden"]].sort_values(["dimension", "subgroup"], ignore_index=True)
    return pd.DataFrame(
        {
            "by": rows["dimension"].mask(rows["dimension"].duplicated(), ""),
            "group": rows["subgroup"],
            "scores": rows["scored"],
            "events": rows["observed"],
            "expected": rows["expected"].round(),
            "observed / expected": rows["observed_to_expected"],
            "AUROC (95% interval)": with_interval(rows),
            **totals(rows),
        }
    )


def totals(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """A column for scores that are days or dollars. For probabilities it would repeat observed over expected."""
    differs = (rows["actual_total"] - rows["observed"]).abs().sum() > 0
    return {"total predicted / actual": rows["predicted_to_actual"]} if differs else {}
