"""Settings of the claim_anomaly scorer."""

from claimwatch.settings.section import Section


class ClaimAnomaly(Section):
    flag_percentile: float = 99
    """A claim is flagged above this percentile of the training scores for its claim type."""
