"""Whether an admission was planned, by the best rule that the loaded tables and the claim allow."""

from bisect import bisect_left

import numpy as np
import pandas as pd

from claimwatch.codes import stems
from claimwatch.core.snapshot import Snapshot


def planned_codes(snapshot: Snapshot) -> pd.DataFrame:
    return snapshot.read("core/planned_codes.sql", file_ids=snapshot.file_ids)


def with_planning(admissions: pd.DataFrame, codes: pd.DataFrame) -> pd.DataFrame:
    """Add `is_planned` and `planned_rule`.

    By CMS's algorithm, a few kinds of care are always planned, such as transplants and maintenance chemotherapy;
    a procedure that can be scheduled is planned unless the principal diagnosis is acute.

    A diagnosis that is newer than the tables goes by the code that it was split from. Without one it counts as acute,
    unless the admission was elective and none of the codes nearest to it is acute.
    """
    principal, is_elective = admissions["principal_diagnosis"], admissions["admission_type"] == "elective"
    by_algorithm = principal.str.startswith(tuple(f"{revision}:" for revision in codes["revision"].unique()))
    procedures = admissions.loc[by_algorithm, "procedures"].str.split().explode()

    def listed(name: str, kind: str) -> set[str]:
        return set(codes.loc[(codes["list"] == name) & (codes["kind"] == kind), "code"].tolist())

    def has_procedure(name: str) -> np.ndarray:
        return admissions.index.isin(procedures.index[procedures.isin(listed(name, "pr"))])

    def has_diagnosis(wanted: set[str]) -> pd.Series:
        return principal.isin([code for code in lineages if entries[code] in wanted])

    acute, always = listed("acute", "dx"), listed("always", "dx")
    known = listed("known", "dx") | acute | always
    lineages = {code: _lineage(code) for code in principal[by_algorithm].unique()}
    entries = {code: next((stem for stem in lineage if stem in known), None) for code, lineage in lineages.items()}
    unknown = {code: lineage for code, lineage in lineages.items() if not entries[code]}
    is_not_acute = has_diagnosis(known - acute) | (is_elective & principal.isin(_far_from(acute, known, unknown)))

    planned = has_diagnosis(always) | has_procedure("always") | (has_procedure("potentially") & is_not_acute)
    rule = np.select([by_algorithm, admissions["admission_type"].notna()], ["CMS algorithm", "admission type"], "none")
    return admissions.assign(
        is_planned=np.where(by_algorithm, planned, is_elective), planned_rule=pd.array(rule, dtype="str")
    )


def _lineage(code: str) -> list[str]:
    revision, _, text = code.partition(":")
    return [f"{revision}:{stem}" for stem in stems(text)]


def _far_from(acute: set[str], known: set[str], lineages: dict[str, list[str]]) -> list[str]:
    """The codes whose nearest parent with known codes under it has no acute one."""
    ordered = sorted(known) if lineages else []

    def under(stem: str) -> list[str]:
        return ordered[bisect_left(ordered, stem) : bisect_left(ordered, f"{stem}~")]

    nearest = {code: next(filter(None, map(under, lineage)), []) for code, lineage in lineages.items()}
    return [code for code, others in nearest.items() if others and acute.isdisjoint(others)]
