"""The indicators by their textbook definitions, in exact fractions. Each maps a series to one as long."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

Series = list[Any]


def skipping_nulls(values: Series, indicator: Callable[[Series], Series]) -> Series:
    """A null leaves the indicator as it was."""
    results = iter(indicator([value for value in values if value is not None]))
    carried = [None]
    for value in values:
        carried.append(carried[-1] if value is None else next(results))
    return carried[1:]


def smoothed(values: Series, length: int, weight: Fraction) -> Series:
    if len(values) < length:
        return [None] * len(values)
    averages = [Fraction(sum(values[:length]), length)]
    for value in values[length:]:
        averages.append(weight * value + (1 - weight) * averages[-1])
    return [None] * (length - 1) + averages


def sma(values: Series, length: int) -> Series:
    frames = (values[max(end - length, 0) : end] for end in range(1, len(values) + 1))
    return [
        None if len(frame) < length or None in frame else Fraction(sum(frame), length) for frame in frames
    ]


def ema(values: Series, length: int) -> Series:
    return skipping_nulls(values, lambda given: smoothed(given, length, Fraction(2, length + 1)))


def rsi(values: Series, length: int = 14) -> Series:
    def of_given(given: Series) -> Series:
        changes = [after - before for before, after in pairwise(given)]
        gains = smoothed([max(change, 0) for change in changes], length, Fraction(1, length))
        losses = smoothed([max(-change, 0) for change in changes], length, Fraction(1, length))
        return [None] + [
            100 - 100 / (1 + gain / loss) if loss else Fraction(100) if gain else None
            for gain, loss in zip(gains, losses, strict=True)
        ]

    return skipping_nulls(values, of_given)


def macd(values: Series, fast: int = 12, slow: int = 26) -> Series:
    pairs = zip(ema(values, fast), ema(values, slow), strict=True)
    return [None if None in pair else pair[0] - pair[1] for pair in pairs]


def macd_signal(values: Series, fast: int = 12, slow: int = 26, length: int = 9) -> Series:
    return ema(macd(values, fast, slow), length)


def crossings_above(first: Series, second: Series) -> list[int]:
    """The positions at which the first series is above the second, having not been so just before."""
    leads: Series = [None if None in pair else pair[0] - pair[1] for pair in zip(first, second, strict=True)]
    return [at for at, pair in enumerate(pairwise(leads), 1) if None not in pair and pair[0] <= 0 < pair[1]]


INDICATORS: dict[str, Callable[..., Series]] = {
    indicator.__name__: indicator for indicator in (sma, ema, rsi, macd, macd_signal)
}
