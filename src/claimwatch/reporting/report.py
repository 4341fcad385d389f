"""The report: saved whole as one file, or served a page at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sqlalchemy import Connection

from claimwatch.files import save_text
from claimwatch.reporting.document import Page, Section, look, render
from claimwatch.reporting.pages import Report, models, monitoring, overview, worklists
from claimwatch.warehouse.audit import audit
from claimwatch.warehouse.statements import execute

PAGES = {"Overview": overview, "Worklists": worklists, "Models": models, "Monitoring": monitoring}
NOTHING = Section("Nothing to show yet", "This page fills as dates are published.")


def write_report(db: Connection, path: Path, *, with_ids: bool = False, top: int = 10) -> Path:
    html = report_html(db, list(PAGES), with_ids=with_ids, top=top)
    audit(db, "report", "with ids" if with_ids else "without ids", None, None, path)
    save_text(path, html)
    db.commit()
    return path


def report_html(
    db: Connection, titles: Sequence[str], *, with_ids: bool, top: int, links: Mapping[str, str] | None = None
) -> str:
    db.commit()
    execute(db, "set transaction isolation level repeatable read, read only")  # a run may publish meanwhile
    report = Report(db, with_ids, top)
    with look():
        pages = [Page(title, list(PAGES[title].sections(report)) or [NOTHING]) for title in titles]
    newest = execute(db, "select max(as_of) from reporting.freshness").scalar()
    db.rollback()
    subtitle = f"as of {newest}" if newest else "nothing published"
    return render("claimwatch", f"{subtitle}, with ids" if with_ids else subtitle, pages, links)
