"""The commands and views around a run, beside their peers. Times are CPU seconds, Postgres's included."""

import csv
import resource
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

import psutil

from benchmarks.speed import scripts
from benchmarks.speed.bare_copy import bare_copy
from benchmarks.speed.harness import AS_OF, Bench, Line, Timing, process, query
from benchmarks.speed.pages import pages

DECISIONS = 1000
LARGE_SCALE = 5
STUDIES, STUDY_SHARE = ("claim_anomaly", "readmission", "hospital_days", "heart_attack"), 0.25
TOTALS = "select date_trunc('month', service_date), care_setting, sum(paid_amount) from reporting.claim group by 1, 2"
COPIED = ("scores.claim_queue", "scores.call_cause", "scores.last_stay", "core.member")


def lines(bench: Bench) -> Iterator[Line]:
    for part in (_checks, _after_a_run, _studies):
        yield from part(bench)


def _checks(bench: Bench) -> Iterator[Line]:
    inbox, ours, peer = bench.inbox("claims"), partial(_command, bench, bench.warehouse()), partial(_function, bench)
    copied = peer(bare_copy, bench.empty_database("peer"), inbox / "claims")
    yield Line("`check` of the history, with its trial build", ours("check", inbox), "bare COPY", copied)
    book = bench.folder / "medical_claim.xlsx"
    _function(bench, scripts.save_as_workbook, min(inbox.rglob("medical_claim.csv")), book)
    work = f"Parse and type {scripts.WORKBOOK_LINES:,} lines in .xlsx"
    yield Line(work, peer(scripts.parse, book), "`read_excel`", peer(scripts.read_excel, book))


def _after_a_run(bench: Bench) -> Iterator[Line]:
    url = bench.warehouse()
    bench.claimwatch("run", "--as-of", AS_OF, url=url, inbox=bench.inbox("claims"))
    query(url, "vacuum analyze")
    yield from _exports(bench, url)
    yield Line("`report`", _command(bench, url, "report"))
    yield Line("Retention, with nothing expired", _function(bench, scripts.prune, url, AS_OF))
    use, totals = (_read(bench, url, sql) for sql in ("select * from reporting.monthly_use", TOTALS))
    yield Line("`monthly_use`", use, "dollars by month and setting", totals)
    yield from _backups(bench, url)
    yield from pages(url, _server(bench))
    yield from _large_lists(bench, url)


def _exports(bench: Bench, url: str) -> Iterator[Line]:
    ours, peer = partial(_command, bench, url), partial(_function, bench)
    copied = peer(scripts.copy_out, url, bench.folder / "peer.csv")
    for kind in ("parquet", "csv"):
        export = ours("export", "claim_anomaly", "--out", f"claims.{kind}")
        yield Line(f"`export` of every claim to .{kind}", export, "COPY of the view to a file", copied)
    flags = bench.folder / "flags.xlsx"
    export = ours("export", "claim_anomaly", "--flagged", "--out", flags)
    pandas = peer(scripts.to_excel, url, bench.folder / "peer.xlsx")
    yield Line(f"`export` of {int(pandas.result):,} flags to .xlsx", export, "`read_sql`, `to_excel`", pandas)
    yield Line(
        "`review` of that file, unedited",
        ours("review", "--file", flags),
        "`read_excel`",
        peer(scripts.read_excel, flags),
    )
    with (bench.folder / "claims.csv").open(newline="") as file, (bench.folder / "decided.csv").open("w") as edited:
        writer = csv.DictWriter(edited, (rows := csv.DictReader(file)).fieldnames)
        writer.writeheader()
        writer.writerows(row | {"decision": "dismissed"} for row in islice(rows, DECISIONS))
    yield Line(f"`review` of {DECISIONS:,} decisions in .csv", ours("review", "--file", "decided.csv"))


def _backups(bench: Bench, url: str) -> Iterator[Line]:
    def program(name: str, *arguments: object) -> Timing:
        return _cpu(bench, lambda: process([bench.postgres.programs() / name, *arguments], cwd=bench.folder))

    dumped = program("pg_dump", "--format=custom", "--file=peer.dump", url)
    yield Line("`backup`", _command(bench, url, "backup", "ours.dump"), "`pg_dump -Fc`", dumped)
    restored = program("pg_restore", f"--dbname={bench.empty_database('peer')}", "peer.dump")
    yield Line(
        "`restore`", _command(bench, bench.empty_database("peer"), "restore", "ours.dump"), "`pg_restore`", restored
    )


def _large_lists(bench: Bench, url: str) -> Iterator[Line]:
    """The rows behind the two lists are copied under new ids, until there are as many as a large plan has."""
    changed = {"slot": "slot + n * 1000000", "member_id": "member_id || '-' || n", "claim_id": "claim_id || '-' || n"}
    for table in COPIED:
        named = f"table_schema || '.' || table_name = '{table}' order by ordinal_position"
        names = query(url, f"select column_name from information_schema.columns where {named}")
        columns = ", ".join(changed.get(name, name) for (name,) in names)
        copies = f"generate_series(2, {round(LARGE_SCALE / bench.scale)}) as n"
        query(url, f"insert into {table} select {columns} from {copies}, {table}")
        query(url, f"vacuum analyze {table}")
    _function(bench, scripts.order_queue, url)
    [(member,)] = query(url, "select member_id from reporting.claim_queue where position = 1")
    for view in ("claim_queue", "care_list"):
        for rows in ("where position <= 100", "order by position limit 100", f"where member_id = '{member}'"):
            timing = _read(bench, url, f"select * from reporting.{view} {rows}", runs=5)
            yield Line(f"`{view} {rows}`, copied to scale {LARGE_SCALE}", timing)


def _studies(bench: Bench) -> Iterator[Line]:
    url = bench.warehouse()
    _function(bench, scripts.load, url, bench.inbox("claims", STUDY_SHARE), AS_OF)
    for name in STUDIES:
        try:
            timing = _command(bench, url, "study", name, "--as-of", AS_OF)
        except RuntimeError as error:
            if "too little data" not in str(error):
                raise
        else:
            yield Line(f"`study {name}`, at scale {STUDY_SHARE * bench.scale:g}", timing)


def _server(bench: Bench) -> psutil.Process:
    return psutil.Process(int((bench.postgres.data / "postmaster.pid").read_text().split()[0]))


def _cpu(bench: Bench, work: Callable[[], Timing]) -> Timing:
    def used() -> float:
        time.sleep(0.2)  # a connection's time counts once the server has seen it end
        clients, server = resource.getrusage(resource.RUSAGE_CHILDREN), _server(bench).cpu_times()
        return clients.ru_utime + clients.ru_stime + server.children_user + server.children_system

    start, timing = used(), work()
    return replace(timing, seconds=used() - start)


def _command(bench: Bench, url: str, *arguments: object) -> Timing:
    return _cpu(bench, lambda: bench.claimwatch(*arguments, url=url))


def _function(bench: Bench, function: Callable[..., Any], *arguments: object) -> Timing:
    call = f"import sys, {function.__module__} as module; print(module.{function.__name__}(*sys.argv[1:]))"
    return _cpu(bench, lambda: process([sys.executable, "-c", call, *arguments]))


def _read(bench: Bench, url: str, sql: str, runs: int = 1) -> Timing:
    """On a new connection each time, with the settings of the reader's role."""
    work = partial(query, url, f"set work_mem = '64MB'; {sql}")
    return Timing(median(_cpu(bench, lambda: Timing(0, result=work())).seconds for _ in range(runs)))
