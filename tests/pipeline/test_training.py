"""Which model a date gets: monthly, on request, pinned, after a failure, and after an upgrade."""

from dataclasses import replace
from datetime import date

import pytest

from claimwatch import pipeline
from claimwatch.bundle import code_versions
from claimwatch.core import snapshot
from claimwatch.errors import Unavailable, UsageError
from claimwatch.history import versions
from claimwatch.pipeline import pins
from claimwatch.pipeline.fitting import TrainingFailed
from claimwatch.reporting.report import report_html
from claimwatch.scorers import readmission as declaration
from claimwatch.scorers.readmission import steps as readmission
from tests.pipeline.small_plan import later_delivery
from tests.plan import deliver, line, span
from tests.published import everything, rows_of
from tests.site import run_as_admin


def model_on(site, day):
    site.run("claims", day)
    return site.value("select model_id from reporting.publication where as_of = :day and not is_superseded", day=day)


def train(site, day):
    with site.connect() as db:
        return pipeline.train(db, site.settings, "claims", date.fromisoformat(day), ["readmission"])["readmission"]


def decide(site, action, model_id, day, why="the audit"):
    with site.connect() as db:
        action(db, model_id, date.fromisoformat(day), "operator", why)


def trainings(site):
    return site.rows("select dated_on::text, outcome from reporting.model_training order by 1, 2")


def break_training(monkeypatch, error):
    def fit(examples, settings):
        raise error

    monkeypatch.setattr(readmission, "fit", fit)


@pytest.fixture
def plan(plan):
    for day in ("2024-01-14", "2024-01-30", "2024-02-14"):
        later_delivery(plan, day)
    return plan


def test_a_month_has_one_model_dated_its_first_day(plan):
    january, later_in_january, february = (model_on(plan, day) for day in ("2024-01-20", "2024-01-31", "2024-02-02"))
    assert january == later_in_january != february
    assert trainings(plan) == [("2024-01-01", "trained"), ("2024-02-01", "trained")]


def test_with_too_little_on_the_first_the_earliest_delivery_with_enough_trains(plan):
    (plan.inbox / "claims/2024-01-01").rename(plan.inbox / "claims/2024-01-10")
    assert model_on(plan, "2024-01-20")
    assert trainings(plan) == [("2024-01-10", "trained")]


def test_claims_that_all_lie_in_the_month_of_the_run_are_scored(site):
    deliver(site, None, [line(f"C{day}", start=f"2024-01-{day}") for day in range(10, 20)], [span()])
    site.run("claims", "2024-01-31")
    assert site.value("select count(score) from reporting.claim_anomaly") == 10


def test_a_requested_model_serves_from_its_date_until_the_next_month(plan):
    monthly = model_on(plan, "2024-01-02")
    requested = train(plan, "2024-01-15").partition(",")[0]
    assert requested != monthly
    assert [model_on(plan, day) for day in ("2024-01-14", "2024-01-15", "2024-01-31")] == [monthly, *[requested] * 2]
    assert model_on(plan, "2024-02-01") not in (monthly, requested)


def test_the_page_and_the_training_say_when_a_new_model_takes_over(plan):
    def page():
        with plan.connect() as db:
            return report_html(db, ["Models"], with_ids=False, top=1)

    model_on(plan, "2024-01-31")
    note, takeover = train(plan, "2024-01-31"), "takes over at the next run as of 2024-01-31 or later"
    assert takeover in note
    assert f"{note.partition(',')[0]} is trained, and {takeover}" in page()
    model_on(plan, "2024-01-31")
    assert "takes over" not in page()


def test_a_backfill_that_comes_to_the_same_model_leaves_its_date(plan):
    assert model_on(plan, "2025-06-02") == model_on(plan, "2025-05-02")
    assert plan.rows("select dated_on::text from reporting.model") == [("2025-06-01",)]


def test_a_pin_and_an_unpin_are_dated_and_each_past_date_keeps_its_model(plan):
    january, february = model_on(plan, "2024-01-20"), model_on(plan, "2024-02-04")
    decide(plan, pins.pin, january, "2024-02-05")
    assert plan.run("claims", "2024-02-05").notes["readmission"].endswith("Pinned since 2024-02-05")
    assert train(plan, "2024-02-05").endswith(f"The pinned {january} stays in use")
    decide(plan, pins.unpin, january, "2024-02-07", "the audit is over")
    days = ("2024-02-07", "2024-02-06", "2024-02-05", "2024-02-04")
    assert [model_on(plan, day) for day in days] == [february, january, january, february]
    assert plan.rows("select effective_on::text, action, model_id, who, why from reporting.model_pin order by 1") == [
        ("2024-02-05", "pin", january, "operator", "the audit"),
        ("2024-02-07", "unpin", None, "operator", "the audit is over"),
    ]
    assert plan.value("select count(*) from reporting.publication where is_superseded") == 0


def test_wrong_pins_are_refused(plan):
    model_id = model_on(plan, "2024-02-02")
    for action, wanted, day, why, message in [
        (pins.pin, "nothing", "2024-02-02", "why", "There is no model"),
        (pins.pin, model_id, "2024-01-31", "why", "is dated after 2024-01-31"),
        (pins.pin, model_id, "2024-02-02", " ", "who made it and why"),
        (pins.unpin, model_id, "2024-02-02", "why", "is not pinned"),
    ]:
        with pytest.raises(UsageError, match=message):
            decide(plan, action, wanted, day, why)
    assert plan.rows("select from reporting.model_pin") == []


def test_a_failed_retraining_leaves_the_last_model_in_use_until_one_succeeds(plan, monkeypatch):
    january = model_on(plan, "2024-01-20")
    with monkeypatch.context() as patch:
        break_training(patch, ValueError("could not convert 'P17'"))
        note = plan.run("claims", "2024-02-02").notes["readmission"]
        before = everything(plan)
        assert model_on(plan, "2024-02-02") == january
        with pytest.raises(TrainingFailed, match="The last model stays in use"):
            train(plan, "2024-02-01")
    assert "as of 2024-02-01 failed. Unexpected ValueError" in note
    assert note.endswith("The last model, of 2024-01-01, stays in use.")
    assert "P17" not in note
    assert everything(plan) == before
    assert trainings(plan) == [("2024-01-01", "trained"), ("2024-02-01", "failed")]
    assert model_on(plan, "2024-02-03") != january
    assert trainings(plan) == [("2024-01-01", "trained"), ("2024-02-01", "trained")]


def test_the_stand_in_is_last_months_model_even_if_that_month_was_never_run(plan, monkeypatch):
    examples = readmission.examples
    monkeypatch.setattr(readmission, "examples", lambda seen: examples(seen) if seen.as_of.month == 1 else 1 / 0)
    assert model_on(plan, "2024-02-02") == model_on(plan, "2024-01-02")


def test_with_no_earlier_model_a_failed_training_stops_the_source_and_says_so(plan, monkeypatch):
    break_training(monkeypatch, MemoryError())
    with pytest.raises(TrainingFailed, match=r"MemoryError.*There is no earlier model"):
        plan.run("claims", "2024-01-02")
    assert "no earlier model" in plan.value("select problem from reporting.freshness")
    assert rows_of(plan, "publication") == []


def test_a_full_disk_is_no_failed_training(plan, monkeypatch):
    break_training(monkeypatch, OSError(28, "whatever"))
    with pytest.raises(Unavailable, match="No space left on device"):
        plan.run("claims", "2024-01-02")
    assert trainings(plan) == []


@pytest.mark.parametrize("damage", ["substring(artifact for 100)", "'not an archive'"])
def test_a_model_that_does_not_load_is_refitted(plan, damage):
    model_id = model_on(plan, "2024-01-02")
    before = rows_of(plan, "readmission_risk_history")
    run_as_admin(plan.url, f"update models.model set artifact = {damage}")
    assert model_on(plan, "2024-01-20") == model_id
    assert plan.value("select is_readable and length(artifact) > 100 from models.model")
    assert set(before) < set(rows_of(plan, "readmission_risk_history"))


@pytest.fixture
def pinned(plan):
    model_id = model_on(plan, "2024-01-20")
    decide(plan, pins.pin, model_id, "2024-01-21")
    plan.run("claims", "2024-02-20")
    return model_id


def test_a_pinned_model_survives_a_change_of_code_and_of_a_library(plan, pinned, copy_of, monkeypatch):
    untouched, stored = copy_of(plan), plan.row_versions()
    untouched.run("claims", "2024-02-10")
    for name in code_versions():
        monkeypatch.setitem(code_versions(), name, "99.0")
    break_training(monkeypatch, AssertionError())
    assert plan.run("claims", "2024-02-20").status == "unchanged"
    assert plan.row_versions() == stored
    assert model_on(plan, "2024-02-10") == pinned
    assert everything(plan) == everything(untouched)


def test_the_same_rows_give_the_same_model_id_whatever_the_code(plan, copy_of, monkeypatch):
    before = model_on(copy_of(plan), "2024-01-20")
    monkeypatch.setitem(code_versions(), "code", "with a new comment")
    assert model_on(plan, "2024-01-20") == before


def test_a_new_results_version_scores_again_with_the_same_model(plan, monkeypatch):
    model_id = model_on(plan, "2024-01-20")
    series = plan.value("select count(*) from scores.series")
    for module in (snapshot, versions):
        monkeypatch.setattr(module, "RESULTS_VERSION", snapshot.RESULTS_VERSION + 1)
    break_training(monkeypatch, AssertionError())
    assert model_on(plan, "2024-01-20") == model_id
    assert plan.value("select count(*) from scores.series") == 2 * series


def test_a_new_feature_version_stops_a_pinned_model_and_keeps_its_scores(plan, pinned, monkeypatch):
    before = everything(plan)
    monkeypatch.setattr(declaration, "SCORER", replace(declaration.SCORER, feature_version=99))
    with pytest.raises(TrainingFailed, match=f"pinned model {pinned} cannot run.*now has version 99.*Unpin it"):
        plan.run("claims", "2024-02-21")
    assert everything(plan) == before
    assert pinned in plan.value("select problem from reporting.freshness")
    decide(plan, pins.unpin, pinned, "2024-02-21")
    assert model_on(plan, "2024-02-21") != pinned
    with pytest.raises(UsageError, match="cannot run"):
        decide(plan, pins.pin, pinned, "2024-02-22")


def test_a_damaged_pinned_model_is_mended_only_by_its_very_self(plan, pinned, monkeypatch):
    before, fit = everything(plan), readmission.fit
    run_as_admin(plan.url, "update models.model set artifact = substring(artifact for 100)")

    def other_fit(examples, settings):
        trained = fit(examples, settings)
        return replace(trained, fitted=replace(trained.fitted, threshold=0.5))

    with monkeypatch.context() as patch:
        patch.setattr(readmission, "fit", other_fit)
        with pytest.raises(TrainingFailed, match=r"cannot run\. It does not load.*gives another model"):
            plan.run("claims", "2024-02-10")
        assert everything(plan) == before
    assert model_on(plan, "2024-02-10") == pinned


def test_a_score_traces_to_its_model_and_to_the_files_of_both(plan):
    plan.run("claims", "2024-01-20")
    scored = """
        select distinct file from reporting.readmission_risk
        inner join reporting.publication_file using (source, as_of) where not is_superseded order by 1
    """
    trained = "select distinct file from reporting.readmission_risk inner join reporting.model_file using (model_id)"
    first = [("claims/2024-01-01/eligibility.csv",), ("claims/2024-01-01/medical_claim.csv",)]
    assert sorted(plan.rows(trained)) == first
    assert plan.rows(scored) == [*first, ("claims/2024-01-14/medical_claim.csv",)]
    recorded = {"candidate", "why", "features", "metrics", "rows_digest", "seed", "settings", "versions"}
    assert recorded <= set(plan.value("select card from models.model"))
