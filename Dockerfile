# One image for every Airflow component and for the command line.
FROM python:3.11-slim

RUN pip install --no-cache-dir uv \
    && useradd --create-home --uid 50000 airflow \
    && install -d -o airflow /opt/airflow /opt/airflow/logs

# The libraries first, so that a change of code does not install them again.
WORKDIR /opt/claimwatch
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-cache --no-dev --extra celery --extra s3 --no-install-project
COPY . .
RUN uv sync --locked --no-cache --no-dev --extra celery --extra s3 && python -m compileall -q src

ENV PATH=/opt/claimwatch/.venv/bin:$PATH AIRFLOW_HOME=/opt/airflow
USER airflow
WORKDIR /opt/airflow
CMD ["claimwatch", "--help"]
