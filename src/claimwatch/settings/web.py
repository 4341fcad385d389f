"""Who may do what on the pages inside Airflow."""

from typing import Annotated

from pydantic import StringConstraints

from claimwatch.settings.section import Section

Grantee = Annotated[str, StringConstraints(pattern=r"^(role|user):\S")]


class Web(Section):
    see_members: tuple[Grantee, ...] = ("role:admin",)
    """Who may open the lists and the pages of claims and members, as "role:NAME" or "user:LOGIN" in Airflow."""
    decide: tuple[Grantee, ...] = ("role:admin",)
    """Who may also record decisions and contacts there."""
