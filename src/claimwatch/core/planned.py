"""Whether an admission was planned, by the best rule that the loaded tables and the claim allow."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot


def planned_codes(snapshot: Snapshot) -> pd.DataFrame:
    return snapshot.read("core/planned_codes.sql", file_ids=snapshot.file_ids)


def with_planning(admissions: pd.DataFrame, codes: pd.DataFrame) -> pd.DataFrame:
    """Add `is_planned` and `planned_rule`.

    By CMS's algorithm, a few kinds of care are always planned, such as transplants and maintenance chemotherapy;
    a procedure that can be scheduled is planned unless the principal diagnosis is acute.
    """
    principal = admissions["principal_diagnosis"]
    by_algorithm = principal.str.startswith(tuple(f"{revision}:" for revision in codes["revision"].unique()))
    procedures = admissions.loc[by_algorithm, "procedures"].str.split().explode()

    def listed(name: str, kind: str) -> pd.Series:
        wanted = codes.loc[(codes["list"] == name) & (codes["kind"] == kind), "code"].to_numpy(object)
        if kind == "dx":
            return principal.astype(object).isin(wanted)
        return pd.Series(admissions.index.isin(procedures.index[procedures.isin(wanted)]), admissions.index)

    planned = listed("always", "dx") | listed("always", "pr") | (listed("potentially", "pr") & ~listed("acute", "dx"))
    rule = np.select([by_algorithm, admissions["admission_type"].notna()], ["CMS algorithm", "admission type"], "none")
    return admissions.assign(
        is_planned=np.where(by_algorithm, planned, admissions["admission_type"] == "elective"),
        planned_rule=pd.array(rule, dtype="str"),
    )
