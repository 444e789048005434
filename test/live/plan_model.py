"""What a plan means, by docs/plans.md, worked out row by row in exact fractions. It shares nothing with the
compiler: even the expressions are parsed by Python. It takes plans that name every key and figure."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import indicator_model

Row = dict[str, Any]
Node = Any  # of Python's syntax tree
UNKNOWN = object()
GRAINS = ["day", "week", "month", "quarter", "year"]
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


@dataclass
class Table:
    """A dataset, or the result of a step. A related field is one more column, as "customers.tier"."""

    rows: list[Row]
    row_order: list[str]
    time: str = ""
    grain: str = ""
    apart: list[str] = field(default_factory=list)  # what keeps the windows over its rows apart
    subject: str = ""
    snapshots: bool = False
    day_shift: timedelta = timedelta()
    rollups: dict[str, str] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)
    adds_as: dict[str, str] = field(default_factory=dict)
    rows_read: int = 0
    tie_at_cut: bool = False
    totals: list[str] = field(default_factory=list)  # the columns that are 0 for a group that it lacks


@cache
def parse(text: str) -> Node:
    for ours, pythons in {"''": r"\'", " = ": " == ", "<>": "!=", " null": " None", "if(": "choose("}.items():
        text = text.replace(ours, pythons)
    return ast.parse(text, mode="eval").body


def function_of(node: Node) -> str:
    return str(node.func.id) if isinstance(node, ast.Call) else ""  # type: ignore[attr-defined]


@cache
def text_of(node: Node) -> str:
    return ast.unparse(node)


def start_of(day: date, grain: str, later: int = 0) -> date:
    if grain == "day":
        return day + timedelta(later)
    if grain == "week":
        return day + timedelta(7 * later - day.weekday())
    months = ((day.year * 12 + day.month - 1) // MONTHS_IN[grain] + later) * MONTHS_IN[grain]
    return date(months // 12, months % 12 + 1, 1)


def unit_bounds(text: str, today: date) -> tuple[date, date]:
    if relative := re.fullmatch(r"([a-z]+)(-\d+)?", text):
        grain, day = relative[1], start_of(today, relative[1], int(relative[2] or 0))
    elif "Q" in text:
        grain, day = "quarter", date(int(text[:4]), int(text[-1]) * 3, 1)
    else:
        grain = {4: "year", 7: "month", 10: "day", 15: "week"}[len(text)]
        day = date.fromisoformat((text + "-01-01")[:10])
    return start_of(day, grain), start_of(day, grain, 1)


@cache
def period_bounds(text: str, today: date) -> tuple[date, date]:
    """Its first day, and the day after its last."""
    first, last = text.split("..") if ".." in text else (text, text)
    return (
        unit_bounds(first, today)[0] if first else date(1900, 1, 1),
        unit_bounds(last, today)[1] if last else date(2900, 1, 1),
    )


def known(values: Any) -> list[Any]:
    return [value for value in values if value is not None]


def sort_key(value: Any) -> tuple[bool, Any]:
    return value is None, WEEKDAYS.index(value) if value in WEEKDAYS else value


def divide(above: Any, below: Any) -> Fraction | None:
    return Fraction(above) / below if below else None


def rounded(value: Any, digits: int = 0) -> Fraction:
    return Fraction(int(abs(value) * 10**digits + Fraction(1, 2)), 10**digits) * (1 if value > 0 else -1)


def percentile(values: list[Any], percents: list[Any]) -> Any:
    ordered = sorted(values)
    below, part = divmod(Fraction(percents[0], 100) * (len(values) - 1), 1)
    return ordered[below] + part * (ordered[min(below + 1, len(values) - 1)] - ordered[below])


def covariance(ys: list[Any], xs: list[Any]) -> Fraction | None:
    return divide(sum(map(operator.mul, ys, xs)) - Fraction(sum(ys) * sum(xs), len(xs)), len(xs) - 1)


# These give null for a null.
STRICT: dict[Any, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: divide,
    ast.USub: operator.neg,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda value, choices: value in choices,
    "abs": abs,
    "round": rounded,
    "contains": lambda text, part: part.lower() in text.lower(),
    "starts_with": lambda text, part: text.lower().startswith(part.lower()),
    "ends_with": lambda text, part: text.lower().endswith(part.lower()),
    "sqrt": lambda value: Fraction(math.sqrt(value)) if value >= 0 else None,
    "ln": lambda value: Fraction(math.log(value)) if value > 0 else None,
    "length": len,
    "hour": lambda moment: moment.hour,
}
LENIENT: dict[Any, Callable[..., Any]] = {
    ast.NotEq: operator.ne,
    ast.NotIn: lambda value, choices: value is None or value not in choices,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Not: operator.not_,
    ast.And: lambda *tests: False if False in tests else None if None in tests else True,
    ast.Or: lambda *tests: True if True in tests else None if None in tests else False,
    "choose": lambda test, then, otherwise: then if test else otherwise,
    "coalesce": lambda *values: next(iter(known(values)), None),
    "greatest": lambda *values: max(known(values), default=None),
    "least": lambda *values: min(known(values), default=None),
}
# Of the values that are not null, of which there is at least one.
AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "min": min,
    "max": max,
    "avg": lambda values: Fraction(sum(values), len(values)),
    "median": lambda values: statistics.median(map(Fraction, values)),
    "stddev": lambda values: Fraction(statistics.stdev(values)) if len(values) > 1 else None,
}
ALL_DATES = {"avg", "min", "max"}
PART = ast.Constant(True)  # among filters, it marks the parts of a division of a subject by its whole
OF_PAIRS: dict[str, Callable[[list[Any], list[Any]], Any]] = {
    "percentile": percentile,
    "weighted_avg": lambda values, weights: divide(
        sum(map(operator.mul, values, map(abs, weights))), sum(map(abs, weights))
    ),
    "covariance": covariance,
    "slope": lambda ys, xs: divide(covariance(ys, xs) or 0, covariance(xs, xs)),
}
ROLLING = {f"rolling_{name}": AGGREGATES[name] for name in ("sum", "min", "max", "stddev")}
COUNTS_AND_ENDS = {"count", "count_distinct", "first", "last"}
HISTORY = {"prev", "next", "growth", *ROLLING, *indicator_model.INDICATORS}
RUNNING = {"running_total": sum, "running_max": max, "running_min": min}
OVERALL = {"share", "rank", "overall_avg"}
ALONG_TIME = {*HISTORY, *RUNNING, "streak"}


def calendar_value(function: str, day: date) -> Any:
    if function == "weekday":
        return WEEKDAYS[day.weekday()]
    return {"year": day.year, "month_of_year": day.month}.get(function) or start_of(day, function)


@dataclass(eq=False)
class Line:
    """A row of the result before `having`: a group of rows, or one listed row."""

    rows: list[Row]
    keys: Row
    in_period: bool = True


def united(table: Table, other: Table) -> Table:
    """Of two steps whose columns have the same names."""
    return replace(table, rows=table.rows + other.rows)


def joined(table: Table, kind: str, name: str, other: Table) -> Table:
    """Of two steps with the same keys, of which as_of takes the last as the time."""
    keys = table.row_order

    def matches(row: Row, theirs: Row) -> bool:
        if kind != "as_of":
            return all(row[key] == theirs[key] for key in keys)
        times = theirs[keys[-1]], row[keys[-1]]
        return (
            all(row[key] == theirs[key] for key in keys[:-1]) and None not in times and times[0] <= times[1]
        )

    def blank(side: Table) -> Row:
        return {"f0": 0 if "f0" in side.totals and kind != "as_of" else None}

    def filled(side: Table, row: Row) -> Row:
        return row if row["f0"] is not None else row | blank(side)

    rows = []
    for row in table.rows:
        found = sorted(
            (theirs for theirs in other.rows if matches(row, theirs)), key=lambda r: sort_key(r[keys[-1]])
        )
        if found or kind != "inner":
            theirs = (found or [blank(other)])[-1]
            figure = theirs["f0"] if kind == "inner" else filled(other, theirs)["f0"]
            rows.append((filled(table, row) if kind == "full" else row) | {f"{name}.f0": figure})
    for theirs in other.rows if kind == "full" else []:
        if not any(matches(row, theirs) for row in table.rows):
            rows.append(theirs | blank(table) | {f"{name}.f0": filled(other, theirs)["f0"]})
    return replace(table, rows=rows)


class StepModel:
    def __init__(self, step: dict[str, Any], tables: dict[str, Table]) -> None:
        self.step, self.tables = step, tables
        self.source = tables[step["from"]] if "from" in step else Table([{}], [])
        if "union" in step:
            self.source = united(self.source, tables[step["union"]])
        if "join" in step:
            kind, name = step["join"].split()
            self.source = joined(self.source, kind, name, tables[name])
        self.listed = step.get("each_row", "from" not in step)
        self.keys, self.figures = self.outputs("by"), self.outputs("select")
        self.where = [parse(text) for text in step.get("where", [])]
        self.having = [parse(text) for text in step.get("having", [])]
        self.order = [(parse(t.removesuffix(" desc")), t.endswith(" desc")) for t in step.get("order", [])]
        self.results = [*self.figures.values(), *self.having, *(node for node, _ in self.order)]
        times = known(row.get(self.source.time) for row in self.source.rows)
        self.today = self.day_of(max(times)) if times else date.min
        self.time_key, self.grain, self.apart = self.source.time, self.source.grain, self.source.apart
        if not self.listed:
            grains = {name: function_of(key) for name, key in self.keys.items() if function_of(key) in GRAINS}
            self.time_key, self.grain = next(iter(grains.items()), ("", ""))
            self.apart = [name for name in self.keys if name != self.time_key]
        self.windows: dict[Node, dict[Line, Any]] = {}
        self.snapshots: dict[tuple[Node, ...], set[int]] = {}
        self.lines = self.make_lines()

    def outputs(self, member: str) -> dict[str, Node]:
        pairs = (text.partition(" as ") for text in self.step.get(member, []))
        return {name or text: parse(text) for text, _, name in pairs}

    def day_of(self, time: Any) -> Any:
        if isinstance(time, int):
            return date(time, 1, 1)
        return (time + self.source.day_shift).date() if isinstance(time, datetime) else time

    def calls(self, functions: Any) -> bool:
        return any(function_of(part) in functions for node in self.results for part in ast.walk(node))

    def scalar(self, node: Node, special: Callable[[Node], Any]) -> Any:
        """`special` gives names, aggregates and windows their value."""
        if isinstance(node, ast.Constant):
            return Fraction(str(node.value)) if isinstance(node.value, float) else node.value
        if (value := special(node)) is not UNKNOWN:
            return value
        if isinstance(node, ast.Tuple):
            return [self.scalar(choice, special) for choice in node.elts]
        function: Any
        parts: list[Node]
        if isinstance(node, ast.Compare):
            function, parts = type(node.ops[0]), [node.left, node.comparators[0]]
        elif isinstance(node, ast.Call):
            function, parts = function_of(node), node.args
        else:
            function, parts = type(node.op), [p for p in ast.iter_child_nodes(node) if p is not node.op]
        values = [self.scalar(part, special) for part in parts]
        if function in LENIENT:
            return LENIENT[function](*values)
        if None in values:
            return None
        if function in STRICT:
            return STRICT[function](*values)
        if function == "during":
            first, end = period_bounds(values[1], self.today)
            return first <= self.day_of(values[0]) < end
        return calendar_value(function, self.day_of(values[0]))

    def from_earlier_step(self, node: Node) -> Any:
        name, _, column = text_of(node).partition(".")
        if not re.fullmatch(r"s\d", name) or not isinstance(node, ast.Name | ast.Attribute):
            return UNKNOWN
        rows = self.tables[name].rows
        if column:
            return rows[0][column] if rows else None
        return [next(iter(row.values())) for row in rows]

    def on_row(self, node: Node, row: Row, adding: bool = False) -> Any:
        def special(part: Node) -> Any:
            name = text_of(part)
            if name in self.source.formulas:
                return self.on_row(parse(self.source.formulas[name]), row, adding)
            if name in row:
                return row[self.source.adds_as.get(name, name) if adding else name]
            return self.from_earlier_step(part)

        return self.scalar(node, special)

    def passes(self, row: Row, conditions: Any) -> bool:
        return all(self.on_row(condition, row) for condition in conditions)

    def is_about(self, condition: Node, column: str) -> bool:
        return any(isinstance(part, ast.Name) and part.id == column for part in ast.walk(condition))

    def pins_subject(self, condition: Node) -> bool:
        return text_of(condition).startswith((f"{self.source.subject} == ", f"{self.source.subject} in ("))

    def newest_rows(self, filters: tuple[Node, ...]) -> set[int]:
        """The ids of rows in the last snapshot of each period, and of each subject that is named."""
        if filters not in self.snapshots:
            time, conditions = self.source.time, [*self.where, *filters]
            named = [condition for condition in conditions if self.pins_subject(condition)]
            of_time = [condition for condition in conditions if self.is_about(condition, time)]
            periods = [condition for condition in of_time if function_of(condition) == "during"]
            weekdays = [condition for condition in of_time if condition not in periods]
            plain = named if self.looks_around else named + weekdays
            rows = [row for row in self.source.rows if self.passes(row, plain) and self.is_read(row, periods)]
            apart = [key for key in self.keys.values() if self.is_about(key, time)]
            apart += [parse(self.source.subject)] if named else []
            places = [tuple(self.on_row(key, row) for key in apart) for row in rows]
            newest = dict(sorted(zip(places, (row[time] for row in rows), strict=True)))
            pairs = zip(rows, places, strict=True)
            self.snapshots[filters] = {row["id"] for row, place in pairs if row[time] == newest[place]}
        return self.snapshots[filters]

    def touches(self, row: Row, periods: list[Node]) -> bool:
        """Whether the day, week or month of the row lies at least partly in the periods."""
        day, grain = self.day_of(row[self.source.time]), self.grain or "day"
        bounds = [period_bounds(period.args[1].value, self.today) for period in periods]
        return all(start_of(day, grain) < end and start_of(day, grain, 1) > first for first, end in bounds)

    def is_read(self, row: Row, periods: list[Node]) -> bool:
        return self.passes(row, periods) or (self.looks_around and not self.touches(row, periods))

    def make_lines(self) -> list[Line]:
        self.looks_around = self.calls(HISTORY)
        periods = [condition for condition in self.where if function_of(condition) == "during"]
        weekdays = [condition for condition in self.where if text_of(condition).startswith("weekday(")]
        shown = periods + weekdays  # windows over all history also see the rows that fail these
        others = [condition for condition in self.where if condition not in shown]
        rows = [row for row in self.source.rows if self.passes(row, others)]
        if self.calls(ALONG_TIME):
            rows = [row for row in rows if row[self.source.time] is not None]
        rows = [row for row in rows if self.is_read(row, periods)]
        self.rows_read = len(rows)
        if self.listed:
            rows = [row for row in rows if not self.source.snapshots or row["id"] in self.newest_rows(())]
            return [Line([row], row, self.passes(row, shown)) for row in rows]
        if self.source.snapshots and self.keys and not (self.calls(ALL_DATES) and self.spans_dates(())):
            rows = [row for row in rows if row["id"] in self.newest_rows(())]
        groups: dict[tuple[Any, ...], list[Row]] = {} if self.keys else {(): []}
        for row in rows:
            groups.setdefault(tuple(self.on_row(key, row) for key in self.keys.values()), []).append(row)
        if self.step.get("with_zeros"):
            groups = dict.fromkeys(product(*map(self.all_values, self.keys.values())), []) | groups
        return [
            Line(group, dict(zip(self.keys, values, strict=True)), not group or self.passes(group[0], shown))
            for values, group in groups.items()
        ]

    def all_values(self, key: Node) -> set[Any]:
        """Of a label, or of a calendar function for every day that the table spans."""
        column = text_of(key.args[0] if function_of(key) else key)
        values = known(row[column] for row in self.source.rows)
        if function_of(key):
            values = [min(values) + timedelta(at) for at in range((max(values) - min(values)).days + 1)]
        tests = [
            test
            for test in self.where
            if {n.id for n in ast.walk(test) if isinstance(n, ast.Name)} <= {column, "during"}
        ]
        return {self.on_row(key, {column: value}) for value in values if self.passes({column: value}, tests)}

    def is_total(self, node: Node) -> bool:
        if function_of(node) == "filter":
            return self.is_total(node.args[0])
        return (
            function_of(node) in ("sum", "count", "count_distinct")
            or self.source.rollups.get(text_of(node)) == "sum"
        )

    def spans_dates(self, filters: tuple[Node, ...]) -> bool:
        periods = [test.args[1].value for test in (*self.where, *filters) if function_of(test) == "during"]
        return bool(self.time_key) or any(not period.startswith("..") for period in periods)

    def is_part_of_whole(self, node: Node) -> bool:
        if not self.source.snapshots or not isinstance(getattr(node, "op", None), ast.Div):
            return False
        names = re.compile(f"{self.source.subject} (==|in|not in) ").search
        return bool(names(text_of(node.left))) and not names(text_of(node.right))

    def aggregate(self, function: str, args: list[Node], line: Line, filters: tuple[Node, ...]) -> Any:
        rows = [row for row in line.rows if self.passes(row, filters)]
        if self.source.snapshots and not (function in ALL_DATES and self.spans_dates(filters)):
            # A part is taken on the date of its whole.
            dating = [test for test in filters if not (PART in filters and self.pins_subject(test))]
            rows = [row for row in rows if row["id"] in self.newest_rows(tuple(dating))]
        values = [self.on_row(args[0], row, function == "sum") if args else 1 for row in rows]
        if function in ("first", "last"):  # the tables are kept in order of time
            return values[0 if function == "first" else -1] if values else None
        if function in OF_PAIRS:
            pairs = [(value, self.on_row(args[1], row)) for value, row in zip(values, rows, strict=True)]
            pairs = [pair for pair in pairs if None not in pair]
            return OF_PAIRS[function](*map(list, zip(*pairs, strict=True))) if pairs else None
        values = known(values)
        if function == "sum" and self.step.get("with_zeros"):
            return sum(values)
        if function.startswith("count"):
            return len(values if function == "count" else set(values))
        return AGGREGATES[function](values) if values else None

    def on_line(self, node: Node, line: Line, filters: tuple[Node, ...] = ()) -> Any:
        def special(part: Node) -> Any:
            name, function = text_of(part), function_of(part)
            if function in ALONG_TIME or function in OVERALL:
                return self.window(part)[line]
            if PART not in filters and self.is_part_of_whole(part):
                return self.on_line(part, line, (*filters, PART))
            if name in self.source.formulas:
                return self.on_line(parse(self.source.formulas[name]), line, filters)
            if name in line.keys:
                return line.keys[name]
            if function == "filter":
                return self.on_line(part.args[0], line, (*filters, part.args[1]))
            if function in AGGREGATES or function in OF_PAIRS or function in COUNTS_AND_ENDS:
                return self.aggregate(function, part.args, line, filters)
            if name in self.source.rollups:
                return self.aggregate(self.source.rollups[name], [part], line, filters)
            if name in self.figures:
                return self.on_line(self.figures[name], line)
            return self.from_earlier_step(part)

        return self.scalar(node, special)

    def window(self, call: Node) -> dict[Line, Any]:
        if call not in self.windows:
            function = function_of(call)
            apart = [text_of(key) for key in call.args[1:]] if function in OVERALL else self.apart
            parts: dict[tuple[Any, ...], list[Line]] = {}
            for line in self.lines:
                if line.in_period or function in HISTORY:
                    parts.setdefault(tuple(line.keys[key] for key in apart), []).append(line)
            found: dict[Line, Any] = {}
            for lines in parts.values():
                lines.sort(key=lambda line: sort_key(line.keys.get(self.time_key)))
                found.update(zip(lines, self.window_values(function, call.args, lines), strict=True))
            self.windows[call] = found
        return self.windows[call]

    def neighbours(self, values: list[Any], lines: list[Line], later: int) -> list[Any]:
        """A day's neighbour is the next day that has rows; a month's is the calendar's."""
        if self.grain in ("", "day"):
            return [dict(enumerate(values)).get(at + later) for at in range(len(values))]
        starts = [self.day_of(line.keys[self.time_key]) for line in lines]
        by_start = dict(zip(starts, values, strict=True))
        return [by_start.get(start_of(start, self.grain, later)) for start in starts]

    def window_values(self, function: str, args: list[Node], lines: list[Line]) -> list[Any]:
        values = [self.on_line(args[0], line) for line in lines]
        given = known(values)
        if function == "share":
            return [None if value is None else divide(100 * value, sum(given)) for value in values]
        if function == "overall_avg":
            return [divide(sum(given), len(given))] * len(values)
        if function == "rank":
            return [1 + sum(value is None or other > value for other in given) for value in values]
        if function in RUNNING:
            so_far = (known(values[: at + 1]) for at in range(len(values)))
            return [RUNNING[function](part) if part else None for part in so_far]  # type: ignore[operator]
        if function == "streak":
            marks = "".join("x" if value else " " for value in values)
            runs = {run.start(): len(run[0]) for run in re.finditer("x+", marks)}
            return [runs.get(at) for at in range(len(values))]
        lengths = [arg.value for arg in args[1:]]
        if function in ROLLING:
            runs_of_values = [
                known(values[max(at + 1 - lengths[0], 0) : at + 1]) for at in range(len(values))
            ]
            return [ROLLING[function](run) if len(run) == lengths[0] else None for run in runs_of_values]
        if function in indicator_model.INDICATORS:
            return indicator_model.INDICATORS[function](values, *lengths)
        others = self.neighbours(values, lines, (lengths or [1])[0] * (1 if function == "next" else -1))
        if function != "growth":
            return others
        pairs = zip(values, others, strict=True)
        return [None if None in (now, then) else divide(100 * (now - then), then) for now, then in pairs]

    def standing(self, line: Line) -> list[Any]:
        values = [(self.on_line(node, line), descending) for node, descending in self.order]
        return [sort_key(-value if descending and value else value) for value, descending in values]

    def result(self) -> Table:
        lines = [line for line in self.lines if line.in_period]
        lines = [line for line in lines if all(self.on_line(test, line) for test in self.having)]
        tie_breaks = self.source.row_order if self.listed else list(self.keys)
        lines.sort(key=lambda line: (self.standing(line), [sort_key(line.keys[key]) for key in tie_breaks]))
        parts: dict[tuple[Any, ...], list[Line]] = {}
        for line in lines:
            place = tuple(sort_key(line.keys[key]) for key in self.step.get("limit_per", []))
            parts.setdefault(place, []).append(line)
        start = self.step.get("offset", 0)
        end = start + self.step.get("limit", len(lines))
        rows = [
            {name: line.keys[name] for name in self.keys}
            | {name: self.on_line(node, line) for name, node in self.figures.items()}
            for _, part in sorted(parts.items())
            for line in part[start:end]
        ]
        cut = [part for part in parts.values() if len(part) > end and self.order]
        return replace(
            Table(rows, list(self.keys), self.time_key, self.grain, self.apart),
            rows_read=self.rows_read,
            totals=[
                name
                for name, node in self.figures.items()
                if self.is_total(node) and not self.having and "limit" not in self.step
            ],
            tie_at_cut=any(self.standing(part[end - 1]) == self.standing(part[end]) for part in cut),
        )


def calculate(steps: list[dict[str, Any]], datasets: dict[str, Table]) -> list[Table]:
    """The result of each step."""
    tables = dict(datasets)
    for number, step in enumerate(steps, 1):
        tables[f"s{number}"] = StepModel(step, tables).result()
    return list(tables.values())[len(datasets) :]


def agree(got: Any, want: Any) -> bool:
    """Whether a value of `rows`, read with exact numbers, is the model's to the 12 digits that a division keeps."""
    if isinstance(want, list):
        return len(got) == len(want) and all(map(agree, got, want))
    if isinstance(want, dict):
        return got.keys() == want.keys() and all(agree(got[key], want[key]) for key in want)
    if isinstance(want, date):
        return str(got).startswith(want.isoformat())
    if isinstance(want, Fraction) and got is not None:
        return bool(abs(got - want) <= (abs(want) + 1) / 10**12)
    return bool(got == want)
