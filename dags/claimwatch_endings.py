"""How a task ends: whether it is tried again, who is told, and the last line of its log."""

import json
import logging
from pkgutil import resolve_name
from threading import Thread
from typing import Any
from urllib.request import Request, urlopen

from airflow.sdk import Context, RetryDecision, RetryPolicy, get_current_context
from airflow.sdk.exceptions import AirflowRuntimeError, AirflowTaskTimeout

from claimwatch.errors import ClaimwatchError, Unavailable
from claimwatch.settings.operations import Operations

log = logging.getLogger("airflow.task")

# Airflow kills a task 20 seconds after it has failed, and the notifier is still to be called.
WEBHOOK_SECONDS = 8
TOO_LONG = "The task was stopped, as it took longer than operations.task_timeout_hours."
LAST_LINE = "claimwatch_last_line"


def ending_args(operations: Operations) -> dict[str, Any]:
    """Default arguments for every task."""

    def notify(context: Context) -> None:
        if operations.notify_url:
            _post(operations.notify_url.get_secret_value(), context)

    notifiers = [resolve_name(operations.notifier)] if operations.notifier else []
    return {
        "show_return_value_in_logs": False,
        "retry_policy": RetryIfUnavailable(),
        "on_success_callback": _log_last_line,
        "on_skipped_callback": _log_last_line,
        "on_retry_callback": _log_cause,
        "on_failure_callback": [notify, *notifiers, _log_cause],
    }


def end_with(line: str) -> None:
    """Say what the task did, or why it did nothing, once Airflow has logged its own lines."""
    get_current_context()[LAST_LINE] = line  # type: ignore[literal-required]


class RetryIfUnavailable(RetryPolicy):
    def evaluate(self, exception: BaseException, *_: Any, **__: Any) -> RetryDecision:
        may_pass = isinstance(exception, Unavailable | AirflowRuntimeError)  # the second is of Airflow's API server
        decide = RetryDecision.retry if may_pass else RetryDecision.fail
        return decide(reason=_cause(exception))


def _log_last_line(context: Context) -> None:
    log.info("::endgroup::")  # or the UI would fold the line away
    log.info("%s", context.get(LAST_LINE))


def _log_cause(context: Context) -> None:
    log.info("::endgroup::")
    log.error("%s", _cause(context.get("exception")))


def _cause(error: object) -> str:
    """Only claimwatch's own messages are known to hold no patient value."""
    if isinstance(error, AirflowTaskTimeout):
        return TOO_LONG
    return str(error) if isinstance(error, ClaimwatchError) else "The task broke down. Its log says where."


def _post(url: str, context: Context) -> None:
    failed = context["ti"]
    text = f"{failed.dag_id}: {failed.task_id} failed in run {failed.run_id}. {_cause(context.get('exception'))}"
    # Chat services read angle brackets as links and mentions, and a file's name may hold them.
    body = json.dumps({"text": text.replace("<", "(").replace(">", ")")}).encode()
    faults = [f"no answer within {WEBHOOK_SECONDS} seconds"]

    def send() -> None:
        try:
            urlopen(Request(url, body, {"Content-Type": "application/json"}), timeout=2 * WEBHOOK_SECONDS).close()
            faults.clear()
        except Exception as error:  # its text may quote the URL, which is a secret
            faults[:] = [f"{type(error).__name__} {getattr(error, 'code', '')}".strip()]

    # A socket's time limit starts anew with each byte, and does not cover looking up the host.
    sending = Thread(target=send, daemon=True)
    sending.start()
    sending.join(WEBHOOK_SECONDS)
    for fault in faults:
        log.warning("The webhook of operations.notify_url was not told: %s.", fault)
