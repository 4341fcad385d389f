"""How 0.1.tar.xz was made: a small plan's inbox, and the warehouse that release 0.1 wrote from it.

In a checkout of 804d170: PYTHONPATH=src:. python THIS_FILE ARCHIVE
"""

import re
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import mkdtemp

from claimwatch.services.postgres import LocalPostgres
from tests.pipeline.small_plan import first_delivery, later_delivery
from tests.plan import deliver, line
from tests.site import Site


def command(*arguments):
    site.cli(*arguments, "--who", "the analyst").check_returncode()


server = LocalPostgres(Path(mkdtemp()))
site = Site(server.url("release"), Path(mkdtemp()))
try:
    first_delivery(site)
    for day in ("2024-01-14", "2024-01-30", "2024-02-14"):
        later_delivery(site, day)
    deliver(site, "2024-01-15", [line("first"), line("second")])
    site.run("claims", "2024-01-20")
    for (model_id,) in site.rows("select model_id from reporting.model where is_current"):
        command("models", "pin", model_id, "--as-of", "2024-02-05", "--why", "the audit")
    for day in ("2024-02-02", "2024-02-20"):
        site.run("claims", day)
    command("review", "confirmed", "--claim", "second", "--note", "paid twice")
    command("review", "contacted", "--member", "P7")
    command("review", "contacted", "--stay", site.value("select min(stay_id) from reporting.readmission_risk"))
    dump = [server.programs() / "pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=1000", site.url]
    sql = subprocess.run(dump, check=True, capture_output=True, text=True).stdout
    # Only psql, or only some versions of Postgres, know these lines.
    sql = re.sub(r"^(\\(un)?restrict|SET transaction_timeout).*\n", "", sql, flags=re.MULTILINE)
    (site.folder / "warehouse.sql").write_text(sql)
    with tarfile.open(sys.argv[1], "w:xz") as archive:
        for name in ("warehouse.sql", "inbox"):
            archive.add(site.folder / name, name)
finally:
    server.stop(mode="immediate")
