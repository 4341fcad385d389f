"""Settings of reporting.member_hcc."""

from typing import Literal

from claimwatch.settings.section import Section


class Hcc(Section):
    model: Literal["V28", "V24"] = "V28"
    """The version of CMS-HCC in `reporting.member_hcc`. The scorers' features always use V28."""
