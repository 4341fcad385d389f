# Needs only Python and make: uv is installed into .tools if it is missing.
UV ?= $(or $(shell command -v uv),.tools/bin/uv)
RUN = $(UV) run --no-sync

.PHONY: install demo test test-slow test-install lint format docs bench

install: | $(UV)
	$(UV) sync --locked --inexact --quiet

.tools/bin/uv:
	python3 -m pip install --quiet --target .tools uv || (python3 -m venv .tools && .tools/bin/pip install --quiet uv)

demo: install
	$(RUN) claimwatch demo

test: install
	$(RUN) pytest -n 2 --dist loadfile

test-slow: | $(UV)
	$(UV) run --locked --all-extras --all-groups pytest -m slow
	UV=$(abspath $(UV)) .ci/check-install git

test-install: install
	UV=$(abspath $(UV)) .ci/check-install wheel

lint: install
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) sqlfluff lint sql
	$(RUN) lint-imports --no-logo

format: install
	$(RUN) ruff check --fix --quiet --exit-zero
	$(RUN) ruff format

docs: install
	WRITE_DOCS=1 $(RUN) pytest --quiet -k page_is_true

bench: install
	PATH="$(dir $(abspath $(UV))):$$PATH" $(RUN) python -m benchmarks.speed $(ARGS)
