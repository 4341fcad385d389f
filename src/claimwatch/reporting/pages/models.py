"""A card for each model in use."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import pandas as pd

from claimwatch.reporting import charts
from claimwatch.reporting.document import Section, captioned
from claimwatch.reporting.formatting import hidden_groups, subgroup_table, with_interval
from claimwatch.reporting.pages import Report
from claimwatch.scorers import scorer
from claimwatch.warehouse.statements import execute

FEATURES_SHOWN = 10
HEADERS = {
    "rmsle": "RMSLE",
    "r2": "R²",
    "r2_capped": "R², capped at $250,000",
    "predicted_to_actual": "predicted / actual",
    "share_in_top_1": "share in top 1%",
    "share_in_top_5": "share in top 5%",
    "average_precision": "average precision",
    "brier": "Brier score",
    "calibration_slope": "calibration slope",
    "top_decile_lift": "lift in top tenth",
    "recall": "recall",
    "precision": "precision",
}


def sections(report: Report) -> Iterator[Section]:
    for title, key in report.scorers():
        model = execute(report.db, "report/card.sql", **key).one()
        card = model.card
        sql = "select * from reporting.subgroup where (source, scorer, basis) = (:source, :scorer, 'held out')"
        subgroups = report.read(sql, **key)
        pinned = ", and it is pinned" if model.is_pinned else ""
        successor = f" {model.next_id} is trained, and takes over at the next run as of {model.next_dated_on} or later."
        figures = []
        if card.get("top_features"):
            figures.append(charts.importances(card["top_features"][:FEATURES_SHOWN]))
        if card.get("calibration"):
            own = card["metrics"][card["candidate"]]
            unit = "" if "brier" in own else "log(1 + days)" if "rmsle" in own else scorer(key["scorer"]).words.unit
            figures.append(charts.calibration("Calibration on held-out rows", pd.DataFrame(card["calibration"]), unit))
        yield Section(
            title,
            f"In use: {card['candidate']}, {card['why']}. Its id is {model.model_id}{pinned}."
            + (successor if model.next_id else ""),
            facts=_facts(card, model.dated_on, is_flagging=scorer(key["scorer"]).entity == "stay"),
            figures=figures,
            tables=[
                _candidates(card),
                *_deciles(card),
                captioned(subgroup_table(subgroups), "Held-out subgroups"),
                _attrition(card),
            ],
            notes=[*hidden_groups(subgroups), *card.get("limits", [])],
        )


def _facts(card: dict[str, Any], dated_on: date, *, is_flagging: bool) -> dict[str, str]:
    facts = {"Trained as of": str(dated_on), "Training rows": f"{card['rows']:,}"}
    if card.get("events") is not None:
        facts["Events"] = f"{card['events']:,}"
    if held_out := sum(each["rows"] for each in card.get("calibration", [])):
        facts["Held-out rows"] = f"{held_out:,}"
    if features := _features_used(card):
        facts["Features"] = str(len(features))
    if is_flagging and (threshold := card["metrics"].get(card["candidate"], {}).get("threshold")):
        facts["Flag threshold"] = f"{threshold:.1%}"
    for label, candidate in (("Held-out AUROC", card["candidate"]), ("Baseline's AUROC", card.get("baseline"))):
        if auroc := card["metrics"].get(candidate, {}).get("auroc"):
            facts[label] = f"{auroc:.3f}"
    return facts


def _features_used(card: dict[str, Any]) -> list[str]:
    """A baseline is offered every feature and reads a few, all of which are among its top features."""
    if not card["why"].startswith("the baseline"):
        return card["features"]
    moving = [f"{name}: " for name, _ in card.get("top_features", [])]
    return [feature for feature in card["features"] if any(name.startswith(f"{feature}: ") for name in moving)]


def _candidates(card: dict[str, Any]) -> pd.DataFrame:
    figures = pd.DataFrame.from_dict(card["metrics"], orient="index", dtype=float)
    if "auroc" not in figures:  # there are no labels, or too few
        own = card["metrics"].get(card["candidate"], {})
        shown = {name: f"{value:.1%}" if "share" in name else value for name, value in sorted(own.items()) if value}
        return captioned(pd.DataFrame(shown.items(), columns=["figure", "value"]), "On the training rows")
    figures = figures.sort_values("auroc", ascending=False)
    roles = dict.fromkeys([card.get("baseline"), *card.get("other_baselines", [])], "baseline")
    roles[card["candidate"]] = "baseline, in use" if card["candidate"] in roles else "in use"
    table = figures.filter(list(HEADERS)).rename(columns=HEADERS)
    table.insert(0, "AUROC (95% interval)", with_interval(figures))
    names = [f"{name} ({roles[name]})" if name in roles else name for name in table.index]
    return captioned(table.set_axis(pd.Index(names, name="candidate")), "Candidates, on rows that selection never saw")


def _deciles(card: dict[str, Any]) -> Iterator[pd.DataFrame]:
    """For a model of amounts."""
    own = card["metrics"].get(card["candidate"], {})
    ratios = {str(decile): own.get(f"predicted_to_actual_in_decile_{decile}") for decile in range(1, 11)}
    if any(ratios.values()):
        table = pd.DataFrame([ratios], pd.Index(["predicted / actual"], name="decile"), dtype=float)
        yield captioned(table, "Held-out rows by decile of score, the lowest first")


def _attrition(card: dict[str, Any]) -> pd.DataFrame:
    """The steps that changed the count, after the first."""
    left = pd.Series({step: card["attrition"][step] for step in card.get("attrition_order", [])}, dtype=float)
    steps = pd.DataFrame({"rows left": left, "dropped": (left.shift() - left).clip(lower=0)}).rename_axis("step")
    return captioned(steps[left.diff() != 0].dropna(axis="columns", how="all"), "From the source to training rows")
