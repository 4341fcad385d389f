"""The settings that every member scorer has."""

from pydantic import Field

from claimwatch.settings.section import Section


class MemberScorer(Section):
    training_members: int = Field(default=120_000, ge=1)
    """The members of a dated source are halved, by hash, until no more than these train. All are scored."""
    training_claims: int = Field(default=2_000_000, ge=1)
    """They are also halved until they have about this many claims or fewer."""
