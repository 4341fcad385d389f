"""Published HHP scores in the layout that the competition took."""

from datetime import date

import pandas as pd
from sqlalchemy import Connection

from claimwatch.scorers.hospital_days.hhp.tables import files_of
from claimwatch.sources import hhp
from claimwatch.warehouse import copy


def entry(db: Connection, as_of: date) -> pd.DataFrame:
    """MemberID, ClaimsTruncated and DaysInHospital for a published date, in the order of Target.csv."""
    return copy.read(db, "hhp/entry.sql", as_of=as_of, file_ids=files_of(db, as_of, hhp.TARGET))
