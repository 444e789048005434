"""Random valid plans over the tables of plan_tables."""

from dataclasses import dataclass
from random import Random
from typing import Any

from plan_model import GRAINS
from plan_tables import ASSETS, FUNDS, KINDS, REGIONS, SHOPS, SYMBOLS, TIERS

Step = dict[str, Any]
COMPARISONS = ["<", "<=", ">", ">=", ">", "<>"]
LONG_PERIODS = ["2023", "2024", "2023-Q1", "2023-02", "2023-03-15..2023-11-20", "2023-09..", "..2023-04-12"]
LONG_PERIODS += ["year-1", "quarter-1", "month-5..month", "year..day"]
SHORT_PERIODS = ["2024", "2024-02", "2024-02-05/week", "2024-03-10", "2024-01-17..2024-02-20", "2024-03.."]
SHORT_PERIODS += ["..2024-01-09", "month-1", "week-1", "day-9..day"]


@dataclass
class Source:
    name: str
    time: str
    periods: list[str]
    labels: dict[str, list[str]]  # the subject first
    columns: list[str]  # of numbers
    measures: list[str]  # these have a meaning for a group
    conditions: list[str]

    @property
    def subject(self) -> str:
        return next(iter(self.labels))

    @property
    def is_series(self) -> bool:
        return self.subject == "code"


SALES = Source(
    "sales",
    "sold",
    LONG_PERIODS,
    {
        "shop": SHOPS,
        "region": REGIONS,
        "kind": KINDS,
        "customers.tier": TIERS,
        "countries.code": ["dk", "se"],
    },
    ["qty", "amount", "cost", "fee"],
    ["qty", "amount", "cost", "fee", "profit", "margin"],
    [
        "paid",
        "not paid",
        "contains(shop, 'R')",
        "starts_with(kind, 'g')",
        "ends_with(region, 'TH')",
        "margin > 50",
    ],
)
POSITIONS = Source(
    "positions", "taken", LONG_PERIODS, {"owner": FUNDS, "asset": ASSETS}, ["worth", "mark"], ["worth"], []
)
TICKS = [
    Source(
        name,
        "stamp",
        SHORT_PERIODS,
        {"code": SYMBOLS},
        ["start", "finish", "lots"],
        ["finish", "lots", "move"],
        [],
    )
    for name in ("ticks", "zoned_ticks")
]


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def names_of(outputs: list[str]) -> list[str]:
    return [output.rpartition(" as ")[2] for output in outputs]


class PlanGenerator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.pick = random.choice
        self.source = self.pick([SALES, SALES, SALES, POSITIONS, POSITIONS, *TICKS])

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def threshold(self, figure: str) -> str:
        return f"{figure} {self.pick(COMPARISONS)} {self.pick(['0', '2', '-3', '20.5', '50'])}"

    def label_test(self, label: str) -> str:
        one, other = map(quoted, self.random.sample(self.source.labels[label], 2))
        tests = [f"= {one}", f"= {one}", f"<> {one}", f"in ({one}, {other})", f"not in ({one}, {other})"]
        return f"{label} {self.pick(tests)}"

    def row_test(self, depth: int = 0) -> str:
        """On neither the subject nor the time."""
        if depth < 2 and self.chance(0.25):
            form = self.pick(["({} or {})", "not ({} and {})", "not ({} or {})"])
            return form.format(self.row_test(depth + 1), self.row_test(depth + 1))
        column = self.pick(self.source.columns)
        tests = [self.threshold(column), self.threshold(column), f"{column} is {self.pick(['', 'not '])}null"]
        tests += [self.label_test(label) for label in list(self.source.labels)[1:]]
        return self.pick(tests + self.source.conditions)

    def period(self) -> str:
        return f"during({self.source.time}, '{self.pick(self.source.periods)}')"

    def where(self) -> list[str]:
        tests = [(self.label_test(self.source.subject), 0.35), (self.period(), 0.45), (self.row_test(), 0.3)]
        return [test for test, share in tests if self.chance(share)]

    def row_figure(self) -> str:
        forms = ["{0}"] * 5 + [
            "abs({0})",
            "{0} * {1}",
            "{0} - ({1} - 2)",
            "coalesce({0}, 0)",
            "greatest({0}, {1})",
        ]
        forms += ["if({2}, {0}, -{1})"]
        return self.pick(forms).format(*self.random.sample(self.source.columns, 2), self.row_test(2))

    def figure(self, keyed: bool, depth: int = 0) -> str:
        if depth < 2 and self.chance(0.2):
            form = self.pick(
                ["({} - {})", "({} + {})", "(100 * {} / {})", "({} / ({} * 2))", "least({}, {})"]
            )
            return form.format(self.figure(keyed, depth + 1), self.figure(keyed, depth + 1))
        if depth < 2 and self.chance(0.2):
            tests = [self.row_test()]
            if self.source is SALES or (self.source is POSITIONS and not keyed):
                tests += [self.period(), self.label_test(self.source.subject)]
            return f"filter({self.figure(keyed, 2)}, {self.pick(tests)})"
        function = self.pick(["sum", "avg", "min", "max", "median", "stddev", "count", "count_distinct"])
        figures = [f"{function}({self.row_figure()})"] * 2 + [self.pick(self.source.measures)] * 2
        one, other = self.random.sample(self.source.columns, 2)
        # These pass through doubles, whose last digits would decide the order of equal values.
        further = [
            f"round({call}, 6)"
            for call in (f"percentile({one}, 30)", f"covariance({one}, {other})", f"slope({one}, {other})")
        ]
        further += [f"round({call}(median({one})), 6)" for call in ("sqrt", "ln")]
        further += [
            f"round(weighted_avg({self.source.columns[1]}, {self.source.columns[0]}), 9)",
            f"median(length({self.source.subject}) * {one})",
        ]
        return self.pick([*figures, "count()", self.pick(further)])

    def window(self, figure: str, along_time: bool, keys: list[str]) -> str:
        within = self.pick(["", *(f", {key}" for key in keys[:-1])])
        if self.source is POSITIONS and along_time:  # balances of several dates have no total
            within += ", t"
        forms = ["share({0}{2})", "rank({0}{2})", "overall_avg({0}{2})"] if not self.source.is_series else []
        if along_time:
            forms += ["prev({0})", "prev({0}, {1})", "next({0})", "growth({0})", "growth({0}, {1})"]
            forms += ["({0} - prev(prev({0})))", "sma({0}, {1})", "running_max({0})"]
            # Equal values of these may differ in their twentieth digit, which would decide their order.
            forms += [f"round({call}, 9)" for call in ("ema({0}, {1})", "rsi({0}, {1})", "macd({0}, {1}, 5)")]
            forms += ["rolling_min({0}, {1})", "rolling_max({0}, {1})", "round(rolling_stddev({0}, {1}), 9)"]
            forms += ["running_min(prev({0}))", "streak({0} > 20)"]
            forms += ["streak({0} > prev({0}))"] + (
                ["running_total({0})", "rolling_sum({0}, {1})"] if self.source is not POSITIONS else []
            )
        return self.pick(forms or ["{0}"]).format(figure, self.random.randint(2, 4), within)

    def keys(self, along_time: bool) -> list[str]:
        source = self.source
        labels = self.random.sample(list(source.labels), 1 if source.is_series else self.pick([0, 1, 1, 2]))
        keys = [label if "." not in label else f"{label} as {label[:4]}" for label in labels]
        if along_time:
            return [*keys, f"{self.pick(GRAINS)}({source.time}) as t"]
        parts = ["weekday", "month_of_year"] + ["hour"] * source.is_series
        if source is not POSITIONS and self.chance(0.2):
            keys.append(f"{self.pick(parts)}({source.time}) as part")
        return keys

    def ranked(self, step: Step, figures: list[str], keys: list[str]) -> Step:
        if self.chance(0.3):
            step["having"] = [self.threshold(self.pick(figures))]
        if self.chance(0.5):
            step["order"] = [self.pick(figures) + self.pick(["", " desc", " desc"])]
            if self.chance(0.7):
                step["limit"] = self.random.randint(1, 4)
                step["offset"] = self.pick([0, 0, 0, 1])
                step["limit_per"] = (
                    keys[:1] if self.source.is_series or (keys[1:] and self.chance(0.5)) else []
                )
        return step

    def grouped(self, along_time: bool, plain: bool = False) -> Step:
        by = self.keys(along_time)
        keys = names_of(by)
        figures = [self.figure(bool(by)) for _ in range(self.pick([1, 1, 2, 3]))]
        if by and self.chance(0.7 if along_time else 0.3) and not plain:
            figures.append(self.window(self.pick(figures), along_time, keys))
        select = [f"{figure} as f{at}" for at, figure in enumerate(figures)]
        if self.chance(0.2):  # its name hides that of a column
            select.append(self.pick(self.source.measures))
        step: Step = {"from": self.source.name, "where": self.where(), "by": by, "select": select}
        if f"day({self.source.time}) as t" in by and self.chance(0.3):
            step["where"].append(f"weekday({self.source.time}) in ('Monday', 'Friday')")
        return (
            self.ranked(step, [*names_of(select), self.figure(True, 2)], keys) if by and not plain else step
        )

    def listed(self) -> Step:
        select = [self.source.subject, "id", f"{self.row_figure()} as f0"]
        step = {"from": self.source.name, "where": self.where(), "each_row": True, "select": select}
        return self.ranked(step, ["f0", self.pick(self.source.columns)], select[:2])

    def listed_with_window(self) -> Step:
        select = ["code", "stamp", f"{self.window(self.row_figure(), True, [])} as g"]
        where = [test for test in (self.label_test("code"), self.period()) if self.chance(0.7)]
        step = {"from": self.source.name, "where": where, "each_row": True, "select": select}
        return self.ranked(step, ["g"], ["code"])

    def nested(self) -> list[Step]:
        """A step that reads the groups of another."""
        inner = self.grouped(along_time=True, plain=self.chance(0.5))
        keys = names_of(inner["by"])
        if self.chance(0.5):
            select = [*keys, f"{self.window('f0', True, keys)} as g"]
            outer = {"from": "s1", "each_row": True, "select": select}
            if "week(" not in inner["by"][-1] and self.chance(0.4):
                outer["where"] = ["during(t, '2024')"]
            return [inner, self.ranked(outer, ["g", "f0"], keys)]
        function = self.pick(["avg", "max", "median", "count", "min"])
        by = keys[:1] if self.source.is_series else keys[:-1][: self.pick([0, 1])]
        where = [self.threshold("f0")] if self.chance(0.3) else []
        return [inner, {"from": "s1", "where": where, "by": by, "select": [f"{function}(f0) as g"]}]

    def lone_figure(self) -> Step:
        return {"from": self.source.name, "where": self.where(), "select": [f"{self.figure(False)} as f0"]}

    def with_membership(self) -> list[Step]:
        label = self.pick([label for label in self.source.labels if "." not in label])
        members = {"from": self.source.name, "where": self.where(), "by": [label]}
        members = self.ranked(members | {"select": [f"{self.figure(True)} as f0"]}, ["f0"], [label])
        outer = self.listed() if self.chance(0.3) else self.grouped(self.chance(0.3))
        outer["where"].append(f"{label} {self.pick(['in', 'not in'])} (s1)")
        return [members, outer]

    def with_lookup(self) -> list[Step]:
        if self.chance(0.5):
            formula = self.pick(["s1.f0 - s2.f0", "100 * (s2.f0 / s1.f0 - 1)", "s1.f0 > s2.f0"])
            return [self.lone_figure(), self.lone_figure(), {"select": [f"{formula} as g"]}]
        outer = self.grouped(self.chance(0.3))
        if self.chance(0.5):
            outer["where"].append(f"{self.pick(self.source.columns)} > s1.f0")
        else:
            outer["select"].append(f"{self.figure(True)} - s1.f0 as g")
        return [self.lone_figure(), outer]

    def with_two_sources(self) -> list[Step]:
        """Two steps with the same keys, and one that joins or unites them."""
        along_time = self.chance(0.5)
        by = self.keys(along_time) or [self.source.subject]
        keys = names_of(by)
        sides = [
            {
                "from": self.source.name,
                "where": self.where(),
                "by": by,
                "select": [f"{self.figure(True, 1)} as f0"],
            }
            for _ in range(2)
        ]
        if self.chance(0.25):
            return [
                *sides,
                {"from": "s1", "union": "s2", "by": keys, "select": ["max(f0) as g", "count() as n"]},
            ]
        if self.chance(0.2):
            self.ranked(sides[1], ["f0"], keys)
        kind = self.pick(["inner", "left", "full"] + ["as_of"] * along_time)
        return [
            *sides,
            {"from": "s1", "join": f"{kind} s2", "each_row": True, "select": [*keys, "f0", "s2.f0 as g"]},
        ]

    def with_zeros(self) -> list[Step]:
        by = [self.pick(["shop", "region", "kind"])] * self.chance(0.7) + [
            f"{self.pick(GRAINS[2:])}(sold) as t"
        ] * self.chance(0.6)
        select = [f"{self.pick(['count()', 'amount', 'avg(cost)', 'filter(qty, paid)'])} as f0"]
        step: Step = {
            "from": "sales",
            "where": self.where(),
            "by": by or ["shop"],
            "select": select,
            "with_zeros": True,
        }
        return [self.ranked(step, ["f0"], names_of(step["by"]))]

    def steps(self) -> list[Step]:
        shapes = [lambda: [self.grouped(False)], lambda: [self.grouped(True)], lambda: [self.grouped(True)]]
        shapes += [lambda: [self.listed()], self.nested]
        if self.source.is_series:
            shapes += [lambda: [self.listed_with_window()]]
        else:
            shapes += [self.with_membership, self.with_lookup, self.with_two_sources]
            shapes += [self.with_zeros] * (self.source is SALES)
        return self.pick(shapes)()
