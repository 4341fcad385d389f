"""Writes the dashboards of dashboards.toml as a ZIP file that Superset imports. Its YAML files are written as JSON."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZipFile

from sqlalchemy import Connection, make_url

from claimwatch.files import saving
from claimwatch.warehouse.statements import execute

VERSION = {"version": "1.0.0"}
MASKED = "X" * 10
"""Superset asks for a password that looks like this."""
ROW_WIDTH = 12
# These read every claim, and change only with a run.
CACHED_SECONDS = dict.fromkeys(("monthly_use", "monthly_use_by_plan"), 3600)
NEVER_CACHED = -1


@dataclass(frozen=True)
class Chart:
    kind: str
    title: str
    view: str
    where: str = "true"
    value: str = ""
    x: str = ""
    by: str = ""
    values: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    order: str = ""
    """A column, with a minus sign for the largest first."""
    format: str = ",.0f"
    width: int = 0
    height: int = 0

    @property
    def size(self) -> dict[str, int]:
        width, height = {"number": (3, 20), "table": (12, 46)}.get(self.kind, (6, 46))
        return {"width": self.width or width, "height": self.height or height}


def write_dashboards(
    db: Connection, path: Path, url: str, source: str, *, has_members: bool, has_password: bool
) -> Path:
    """For one source, since figures of different sources must not be added. `url` is a reader's."""
    reader = make_url(url)
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["dashboards"]
    boards = {
        board["title"]: [Chart(**chart) for chart in board["charts"]]
        for board in declared
        if has_members or not board.get("has_members")
    }
    bundle = _Bundle(reader.username or "", source)
    address = reader if has_password else reader.set(password=MASKED)
    files = {
        "metadata": {"type": "Dashboard"},
        "databases/claimwatch": bundle.database(address.render_as_string(hide_password=False)),
        **dict(bundle.datasets(db, {chart.view for charts in boards.values() for chart in charts})),
    }
    for title, charts in boards.items():
        files[f"dashboards/{bundle.uuid(source, title)}"] = bundle.dashboard(title, charts)
        files |= {f"charts/{bundle.uuid(source, chart.title)}": bundle.chart(chart) for chart in charts}
    with saving(path) as partial, ZipFile(partial, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"claimwatch/{name}.yaml", json.dumps(content | VERSION, indent=2))
    return path


@dataclass(frozen=True)
class _Bundle:
    role: str
    source: str

    def uuid(self, *names: str) -> str:
        """The same each time, so that a later import replaces the dashboards and adds no copies."""
        return str(uuid5(NAMESPACE_URL, "/".join([self.role, *names])))

    def database(self, url: str) -> dict[str, Any]:
        return {"database_name": self.role, "sqlalchemy_uri": url, "uuid": self.uuid(), "extra": {}}

    def datasets(self, db: Connection, views: set[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        described = execute(db, "report/columns.sql").all()
        sql = "select has_column_privilege(:role, 'reporting.' || :view, :name, 'select')"
        for view in sorted(views):
            own = [each for each in described if each.view_name == view]
            columns = [
                {
                    "column_name": each.name,
                    "verbose_name": each.name.replace("_", " ").capitalize(),
                    "type": each.type.upper(),
                    "is_dttm": each.type.startswith(("date", "timestamp")),
                    "description": each.meaning,
                }
                for each in own
                if execute(db, sql, role=self.role, view=view, name=each.name).scalar()
            ]
            dataset = {"table_name": view, "schema": "reporting", "description": own[0].grain, "columns": columns}
            dataset |= {"uuid": self.uuid(view), "database_uuid": self.uuid(), "metrics": []}
            yield f"datasets/claimwatch/{view}", dataset | {"cache_timeout": CACHED_SECONDS.get(view, NEVER_CACHED)}

    def chart(self, chart: Chart) -> dict[str, Any]:
        conditions = (f"source = '{self.source}'", chart.where)
        filters = [{"clause": "WHERE", "expressionType": "SQL", "sqlExpression": each} for each in conditions]
        params = _params(chart) | {"adhoc_filters": filters}
        ids = {"uuid": self.uuid(self.source, chart.title), "dataset_uuid": self.uuid(chart.view)}
        return {"slice_name": chart.title, "viz_type": params["viz_type"], "params": params, **ids}

    def dashboard(self, title: str, charts: list[Chart]) -> dict[str, Any]:
        layout: dict[str, Any] = {"DASHBOARD_VERSION_KEY": "v2"}

        def add(kind: str, name: str, parent: str | None, **meta: Any) -> str:
            parents = [*layout[parent]["parents"], parent] if parent else []
            layout[name] = {"type": kind, "id": name, "children": [], "parents": parents, "meta": meta}
            if parent:
                layout[parent]["children"].append(name)
            return name

        grid, filled = add("GRID", "GRID_ID", add("ROOT", "ROOT_ID", None)), ROW_WIDTH
        for number, chart in enumerate(charts, 1):
            if filled + chart.size["width"] > ROW_WIDTH:
                row, filled = add("ROW", f"ROW-{number}", grid, background="BACKGROUND_TRANSPARENT"), 0
            filled += chart.size["width"]
            add("CHART", f"CHART-{number}", row, chartId=number, uuid=self.uuid(self.source, chart.title), **chart.size)
        named = {"dashboard_title": f"{title}: {self.source}", "uuid": self.uuid(self.source, title)}
        return named | {"position": layout, "metadata": {"cross_filters_enabled": False}, "published": True}


def _params(chart: Chart) -> dict[str, Any]:
    if chart.kind == "number":
        return {"viz_type": "big_number_total", "metric": _sql(chart.value, chart.title), "y_axis_format": chart.format}
    if chart.kind == "table":
        formats = {name: "$,.0f" if "amount" in name else ".0%" if "rate" in name else ",~f" for name in chart.columns}
        return {
            "viz_type": "table",
            "query_mode": "raw",
            "all_columns": chart.columns,
            "order_by_cols": [json.dumps([chart.order.lstrip("-"), not chart.order.startswith("-")])],
            "column_config": {name: {"d3NumberFormat": pattern} for name, pattern in formats.items()},
            "row_limit": 200,
            "table_timestamp_format": "%Y-%m-%d",
            "show_cell_bars": False,
            "allow_render_html": False,  # text from files stays text
        }
    params = {
        "viz_type": "echarts_timeseries_line" if chart.kind == "lines" else "echarts_timeseries_bar",
        "x_axis": _column(chart.x),
        "metrics": [_sql(value, name) for name, value in chart.values.items()],
        "groupby": [_column(chart.by)] if chart.by else [],
        "x_axis_time_format": "%b %Y" if chart.x == "month" else "%Y-%m-%d",
        "y_axis_format": chart.format,
        "show_legend": bool(chart.by) or len(chart.values) > 1,
        "row_limit": 10_000,
    }
    if chart.kind == "ranking":
        return params | {"orientation": "horizontal", "x_axis_sort": next(iter(chart.values)), "x_axis_sort_asc": True}
    return params | ({"stack": "Stack"} if chart.kind == "bars" else {"markerEnabled": True, "markerSize": 4})


def _column(expression: str) -> str | dict[str, str]:
    return expression if expression.isidentifier() else _sql(expression, "group")


def _sql(expression: str, label: str) -> dict[str, str]:
    return {"expressionType": "SQL", "sqlExpression": expression, "label": label}
