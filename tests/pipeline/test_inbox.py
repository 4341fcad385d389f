"""An inbox that is mistyped, unmounted, archived, or out of reach for a moment."""

import errno
import gzip
import shutil
from datetime import date
from itertools import count
from threading import Thread

import fsspec
import pytest
from fsspec.implementations.local import LocalFileOpener, LocalFileSystem

from claimwatch import pipeline
from claimwatch.errors import Blocked, Unavailable
from claimwatch.pipeline import Step
from tests.ingest.files import grid, parquet, workbook, zipped
from tests.plan import as_csv, deliver, line, span

DAY = date(2024, 3, 1)
LINES = [line("C1"), line("C2")]
BAD = "claims/2024-02-02/medical_claim.csv"
STATE = "select blocked_files, problem from reporting.freshness"
FORMATS = {
    "csv": lambda: as_csv(LINES).encode(),
    "csv.gz": lambda: gzip.compress(as_csv(LINES).encode()),
    "zip": lambda: zipped({"medical_claim.csv": as_csv(LINES)}),
    "parquet": lambda: parquet(LINES),
    "xlsx": lambda: workbook(claims=grid(LINES)),
}


def to_run(site, *chosen):
    with site.connect() as db:
        return pipeline.sources_to_run(db, site.settings, DAY, *chosen)


def ingest(site):
    return site.run("claims", DAY, Step.INGEST)


def test_with_no_file_to_run_there_is_no_quiet_night(site):
    with pytest.raises(Blocked, match=f"no source to run.*{site.inbox} is not there"):
        to_run(site)
    (site.inbox / "claims").mkdir(parents=True)
    with pytest.raises(Blocked, match="has no such file"):
        to_run(site)
    deliver(site, "2024-02-01", LINES, [span()])
    assert to_run(site) == ["claims"]
    with pytest.raises(Blocked, match="a folder named hhp,"):
        to_run(site, ["hhp"])


@pytest.mark.parametrize("attempt", [to_run, ingest])
@pytest.mark.parametrize("left", [None, "", "lost+found"])
def test_an_unmounted_inbox_clears_no_block_and_shows_in_freshness(site, attempt, left):
    deliver(site, "2024-02-01", LINES, [span()])
    site.put(BAD, "no,such,columns\n1,2,3\n")
    with pytest.raises(Blocked):
        ingest(site)
    shutil.rmtree(site.inbox)
    if left is not None:
        (site.inbox / left).mkdir(parents=True)
    with pytest.raises(Unavailable, match="The inbox is not there") as caught:
        attempt(site)
    assert site.rows(STATE) == [(1, str(caught.value))]
    (site.inbox / "claims").mkdir(parents=True)  # as after archiving
    assert (to_run(site), ingest(site).status) == (["claims"], "done")


@pytest.mark.parametrize("suffix", FORMATS)
def test_whichever_call_to_the_store_fails_no_file_is_blamed(site, monkeypatch, suffix):
    site.put(f"claims/medical_claim.{suffix}", FORMATS[suffix]())
    calls_left = 0

    def failing(method):
        def call(*arguments, **options):
            nonlocal calls_left
            if (calls_left := calls_left - 1) == -1:
                raise OSError(errno.EBUSY, "Service Unavailable")
            return method(*arguments, **options)

        return call

    for owner, name in [(LocalFileSystem, "info"), (LocalFileSystem, "ls"), (LocalFileOpener, "read")]:
        monkeypatch.setattr(owner, name, failing(getattr(owner, name)))
    with site.connect() as db:
        for failures in count():
            calls_left = failures
            try:
                assert pipeline.run(db, site.settings, "claims", DAY, Step.INGEST).status == "done"
                break
            except Unavailable as error:
                assert "The inbox is out of reach (Service Unavailable)" in str(error)
    assert failures > 10
    assert site.rows("select status, rows_loaded from ledger.file") == [("loaded", 2)]


@pytest.fixture
def s3(monkeypatch):
    """A bucket on a local S3 server, which answers 503 to the requests that `refuses` picks."""
    moto = pytest.importorskip("moto.server")
    from werkzeug.serving import make_server

    backend = moto.DomainDispatcherApplication(moto.create_backend_app)

    def app(request, respond):
        if store.refuses(request):
            respond("503 Service Unavailable", [("Content-Length", "0")])
            return []
        return backend(request, respond)

    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    options = {"endpoint_url": f"http://127.0.0.1:{server.port}", "key": "made-up", "secret": "made-up"}
    monkeypatch.setitem(fsspec.config.conf, "s3", options | {"config_kwargs": {"retries": {"max_attempts": 0}}})
    store = fsspec.filesystem("s3")
    store.refuses = lambda _: False
    store.mkdir("payer")
    yield store
    store.refuses = lambda _: False
    if store.exists("payer"):
        store.rm("payer", recursive=True)
    server.shutdown()


@pytest.mark.slow
def test_an_empty_s3_prefix_is_a_quiet_night_unless_it_is_another_or_its_bucket_is_gone(site, s3):
    site.overrides["inbox"] = "s3://payer/inbox"
    s3.pipe("payer/inbox/claims/medical_claim.csv", FORMATS["csv"]())
    ingest(site)
    s3.rm("payer/inbox", recursive=True)
    assert (to_run(site), ingest(site).status) == (["claims"], "done")
    site.overrides["inbox"] = "s3://payer/inbx"
    with pytest.raises(Unavailable, match="nothing lies under payer/inbx"):
        ingest(site)
    site.overrides["inbox"] = "s3://payer/inbox"
    s3.rmdir("payer")
    with pytest.raises(Unavailable, match="nothing lies under payer/inbox"):
        ingest(site)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_503_from_s3_is_tried_again(site, s3, suffix):
    site.overrides["inbox"] = "s3://payer/inbox"
    s3.pipe(f"payer/inbox/claims/medical_claim.{suffix}", FORMATS[suffix]())
    for s3.refuses in (lambda request: "HTTP_RANGE" in request, lambda request: "prefix" in request["QUERY_STRING"]):
        with pytest.raises(Unavailable, match="The inbox is out of reach"):
            ingest(site)
    s3.refuses = lambda _: False
    ingest(site)
    assert site.rows("select status, rows_loaded from ledger.file") == [("loaded", 2)]
