"""One request: who asks, what they may do, and the warehouse that answers."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from sqlalchemy import Connection, Row

from claimwatch.settings import Settings
from claimwatch.warehouse.statements import execute


class Refused(Exception):
    """A request that gets a page with a message, and a status other than 200."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class User:
    login: str
    roles: Sequence[str] = ()

    def is_among(self, grantees: Sequence[str]) -> bool:
        roles = {f"role:{role}".lower() for role in self.roles}
        return f"user:{self.login}" in grantees or not roles.isdisjoint(each.lower() for each in grantees)


@dataclass(frozen=True)
class Visit:
    db: Connection
    settings: Settings
    user: User
    query: Mapping[str, str]

    @property
    def sees_members(self) -> bool:
        return self.decides or self.user.is_among(self.settings.web.see_members)

    @property
    def decides(self) -> bool:
        return self.user.is_among(self.settings.web.decide)

    def rows(self, sql: str, /, **params: Any) -> Sequence[Row[Any]]:
        return execute(self.db, sql, **params).all()

    def row(self, sql: str, /, **params: Any) -> Row[Any] | None:
        return execute(self.db, sql, **params).first()

    def seal(self, purpose: str, /, **values: Any) -> str:
        """Values as text that nobody can read or make up. Servers log addresses, so no id stands in one unsealed."""
        sealed = self._cipher.encrypt(json.dumps(values).encode(), [purpose.encode()])
        return base64.urlsafe_b64encode(sealed).decode().rstrip("=")

    def unseal(self, purpose: str, text: str) -> dict[str, Any] | None:
        try:
            return json.loads(self._cipher.decrypt(base64.urlsafe_b64decode(text + "==="), [purpose.encode()]))
        except (InvalidTag, ValueError):
            return None

    def link(self, page: str, /, **values: Any) -> str:
        return f"{page}?key={self.seal(page, **values)}"

    def token(self, action: str, /, **values: Any) -> str:
        """For a form. It is good for one user and one subject, so another site cannot post in a user's name."""
        return self.seal(f"{action} by {self.user.login}", **values)

    def untoken(self, action: str, token: str) -> dict[str, Any]:
        if (values := self.unseal(f"{action} by {self.user.login}", token)) is None:
            raise Refused(403, "This form was not made for your login. Open the page again.")
        return values

    @cached_property
    def _cipher(self) -> AESSIV:
        return AESSIV(bytes(execute(self.db, "select sha512(secret) from ledger.installation").scalar_one()))
