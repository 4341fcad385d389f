"""All that the rest of the code knows of a scorer, it learns from its declaration."""

import re

from claimwatch.bundle import DAGS, PACKAGE, PLUGINS, SQL
from claimwatch.scorers import NAMES

NAME = f"[\"']({'|'.join(NAMES)})[\"']"
TESTED = rf"([=!]=|\bcase|\bscorer\(|\w\[|\b(scorer|sheet) (=|in \()) ?{NAME}|{NAME} (not in|in|[=!]=) "


def test_no_place_outside_a_scorer_tests_for_its_name():
    paths = [path for folder in (PACKAGE, DAGS, PLUGINS) for path in folder.rglob("*.py")] + list(SQL.rglob("*.sql"))
    found = {
        (path.name, name)
        for path in paths
        for match in re.finditer(TESTED, path.read_text())
        # Its package, its SQL and its view are its own.
        if (name := re.search(NAME, match[0])[1]) not in f"{path.parent.name}/{path.name}"
    }
    assert len(paths) > 300
    assert found == set()
