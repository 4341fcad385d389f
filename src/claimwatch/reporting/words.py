"""How the report names sources, scorers and figures."""

import pandas as pd
from sqlalchemy import Connection

from claimwatch.sources import NAMES
from claimwatch.warehouse.statements import execute

SCORERS = {
    "claim_anomaly": "Claim anomalies",
    "readmission": "Readmission",
    "hospital_days": "Hospital days",
    "heart_attack": "Heart attack",
}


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


def subgroup_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of reporting.subgroup, for reading."""
    rows = rows.sort_values(["dimension", "subgroup"], ignore_index=True)
    return pd.DataFrame(
        {
            "by": rows["dimension"].mask(rows["dimension"].duplicated(), ""),
            "group": rows["subgroup"] + rows["is_hidden"].map({True: " (hidden)", False: ""}),
            "scores": rows["scored"],
            "events": rows["observed"],
            "expected": rows["expected"].round(),
            "observed / expected": rows["observed_to_expected"],
            "AUROC (95% interval)": with_interval(rows),
        }
    )
