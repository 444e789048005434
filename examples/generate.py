#!/usr/bin/env python3
"""Writes the demo's CSV files into a folder. All of it is invented, and the same on every run."""

import argparse
import csv
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

Row = dict[str, object]

AS_OF = date(2024, 6, 28)
CUSTODIANS = ["Harbor Trust", "Meridian Prime", "Stonegate Bank"]
STRATEGIES = ["Core", "Event Driven", "Relative Value"]
COUNTERPARTIES = ["Ashby Securities", "Kestrel Markets", "Lowell Brothers"]
STOCKS = {
    "ORQ": ("Orrery Systems", "Information Technology"),
    "PLX": ("Pellucid Software", "Information Technology"),
    "TSR": ("Tessera Chips", "Information Technology"),
    "HLB": ("Halberd Bank", "Financials"),
    "MRW": ("Marrow Insurance", "Financials"),
    "VRB": ("Verbena Pharma", "Health Care"),
    "SLV": ("Salvia Clinics", "Health Care"),
    "FTH": ("Fathom Oil", "Energy"),
    "GNT": ("Gantry Rail", "Industrials"),
    "LTH": ("Lathe Works", "Industrials"),
    "PNR": ("Pannier Stores", "Consumer Staples"),
    "WRW": ("Weir Water", "Utilities"),
}


@dataclass(frozen=True)
class Fund:
    name: str
    short_name: str
    holdings: int
    trades: int


# Some names are alike on purpose, and two funds are each missing from one file.
FUNDS = [
    Fund("Alder", "Alder", 120, 64),
    Fund("Birchwood", "Birchwood", 85, 48),
    Fund("Cedar Income Fund", "CIF", 60, 35),
    Fund("Cedar Growth Fund", "CGF", 45, 27),
    Fund("Juniper", "Juniper", 30, 0),
    Fund("Sequoia 1", "Sequoia 1", 18, 22),
    Fund("Sequoia 11", "Sequoia 11", 12, 9),
    Fund("Tamarack", "Tamarack", 0, 15),
]


@dataclass(frozen=True)
class Security:
    id: int
    name: str
    ticker: str
    kind: str
    price: Decimal
    fx_rate: Decimal


def amount(rng: random.Random, low: float, high: float) -> Decimal:
    return Decimal(rng.randint(round(low * 100), round(high * 100))).scaleb(-2)


def cents(value: Decimal) -> Decimal:
    return round(value, 2)


def securities() -> list[Security]:
    rng = random.Random("securities")
    issuers = ["Arvon", "Belmar", "Corvid", "Dunmore", "Elstow", "Fenwick", "Galden", "Halcyon"]
    trades = ["Foods", "Mining", "Motors", "Pharma", "Shipping"]
    return [
        Security(
            id=5000 + number,
            name=f"{issuer} {trade}",
            ticker=(issuer[:2] + trade[:2]).upper(),
            kind=rng.choice(["Equity", "Equity", "Equity", "Bond", "Bond", "Option", "Loan"]),
            price=amount(rng, 8, 240),
            fx_rate=Decimal(rng.choice(["1", "1", "1", "1.07", "1.26"])),
        )
        for number, (issuer, trade) in enumerate((i, t) for i in issuers for t in trades)
    ]


def holding(rng: random.Random, fund: Fund, security: Security) -> Row:
    short = fund.name != "Birchwood" and rng.random() < 0.15
    quantity = rng.randrange(100, 20_000, 100) * (-1 if short else 1)
    value = quantity * security.price * security.fx_rate
    return {
        "AsOfDate": AS_OF,
        "OpenDate": AS_OF - timedelta(days=rng.randint(10, 1200)),
        "CloseDate": "NULL",
        "ShortName": fund.short_name,
        "PortfolioName": fund.name,
        "StrategyRefShortName": rng.choice(STRATEGIES),
        "Strategy1RefShortName": rng.choice(["Domestic", "Overseas"]),
        "Strategy2RefShortName": rng.choice(["Liquid", "Illiquid"]),
        "CustodianName": rng.choice(CUSTODIANS),
        "DirectionName": "Short" if short else "Long",
        "SecurityId": security.id,
        "SecurityTypeName": security.kind,
        "SecName": security.name,
        "StartQty": quantity - rng.choice([0, 0, 0, 50]),
        "Qty": quantity,
        "StartPrice": cents(security.price * amount(rng, 0.98, 1.02)),
        "Price": security.price,
        "StartFXRate": security.fx_rate,
        "FXRate": security.fx_rate,
        "MV_Local": quantity * security.price,
        "MV_Base": cents(value),
        "PL_DTD": cents(value * amount(rng, -1, 1) / 100),
        "PL_QTD": cents(value * amount(rng, -8, 9) / 100),
        "PL_MTD": cents(value * amount(rng, -4, 4) / 100),
        "PL_YTD": cents(value * amount(rng, -15, 20) / 100),
    }


def holdings(rng: random.Random) -> Iterator[Row]:
    universe = securities()
    for fund in FUNDS:
        for _ in range(fund.holdings):
            yield holding(rng, fund, rng.choice(universe))


def trade(rng: random.Random, number: int, fund: Fund, security: Security) -> Row:
    day = AS_OF - timedelta(weeks=rng.randint(0, 77), days=rng.randint(0, 4))
    quantity = rng.randrange(100, 10_000, 100)
    price = cents(security.price * amount(rng, 0.85, 1.15))
    principal = quantity * price
    interest = cents(principal / 200) if security.kind == "Bond" else Decimal(0)
    fees = cents(principal / 2500)
    return {
        "id": 70_000 + number,
        "RevisionId": rng.choice([1, 1, 1, 2]),
        "AllocationId": 90_000 + number,
        "TradeTypeName": rng.choice(["Buy", "Buy", "Buy", "Sell", "Sell", "Sell Short"]),
        "SecurityId": security.id,
        "SecurityType": security.kind,
        "Name": security.name,
        "Ticker": security.ticker,
        "CUSIP": f"99{security.id}X10",
        "ISIN": f"XS000{security.id}X10",
        "TradeDate": day,
        "SettleDate": day + timedelta(days=2 if day.weekday() < 3 else 4),
        "Quantity": quantity,
        "Price": price,
        "TradeFXRate": security.fx_rate,
        "Principal": principal,
        "Interest": interest,
        "TotalCash": principal + interest + fees,
        "AllocationQTY": quantity,
        "AllocationPrincipal": principal,
        "AllocationInterest": interest,
        "AllocationFees": fees,
        "AllocationCash": principal + interest + fees,
        "PortfolioName": fund.name,
        "CustodianName": rng.choice(CUSTODIANS),
        "StrategyName": rng.choice(STRATEGIES),
        "Strategy1Name": rng.choice(["Domestic", "Overseas"]),
        "Strategy2Name": rng.choice(["Liquid", "Illiquid"]),
        "Counterparty": rng.choice(COUNTERPARTIES),
        "AllocationRule": rng.choice(["Pro Rata", "Manual"]),
        "IsCustomAllocation": rng.choice([0, 0, 0, 1]),
    }


def trades(rng: random.Random) -> Iterator[Row]:
    universe = securities()
    owners = [fund for fund in FUNDS for _ in range(fund.trades)]
    rng.shuffle(owners)
    for number, fund in enumerate(owners):
        yield trade(rng, number, fund, rng.choice(universe))


def marketing(rng: random.Random) -> Iterator[Row]:
    media = {
        "Search": "online",
        "Social": "online",
        "Video": "online",
        "Radio": "offline",
        "Print": "offline",
    }
    for week in range(130):
        day = date(2022, 1, 3) + timedelta(weeks=week)
        for name, category in media.items():
            cost = amount(rng, 500, 9000)
            yield {
                "Year": day.year,
                "Quarter": f"{day.year} Q{(day.month + 2) // 3}",
                "Month": f"{day.year}M{day.month:02}",
                "Week": day.isocalendar().week,
                "Date": day,
                "Country": rng.choice(["DE", "FR", "SE"]),
                "Media Category": category,
                "Media Name": name,
                "Communication": rng.choice(["Awareness", "Promotion"]),
                "Campaign Category": rng.choice(["Evergreen", "Seasonal"]),
                "Product": rng.choice(["Kettle", "Toaster", "Blender"]),
                "Campaign Name": rng.choice(["Aurora", "Bonfire", "Comet", "Driftwood"]),
                "Revenue": cents(cost * amount(rng, 0.4, 3.2)),
                "Cost": cost,
            }


def bars(rng: random.Random) -> Iterator[Row]:
    days = [AS_OF - timedelta(days=back) for back in range(179, -1, -1)]
    hours = [datetime(d.year, d.month, d.day, hour) for d in days if d.weekday() < 5 for hour in range(9, 17)]
    for symbol, close in (("ZEN", Decimal("412.50")), ("QUO", Decimal("96.25"))):
        for hour in hours:
            start, close = close, cents(close * (1 + amount(rng, -0.5, 0.52) / 100))
            yield {
                "symbol": symbol,
                "timestamp": hour,
                "open": start,
                "high": max(start, close) + amount(rng, 0, 0.6),
                "low": min(start, close) - amount(rng, 0, 0.6),
                "close": close,
                "volume": rng.randint(800, 25_000),
            }


def business_days(first: date) -> list[date]:
    days = (first + timedelta(days=ahead) for ahead in range((AS_OF - first).days + 1))
    return [day for day in days if day.weekday() < 5]


def navs(rng: random.Random) -> Iterator[Row]:
    """Each fund follows the index by its beta, and strays from it a little."""
    betas = {"Larch Equity": 1.15, "Rowan Balanced": 0.6, "Willow Income": 0.25, "Market Index": 1.0}
    levels = dict.fromkeys(betas, 100.0)
    for day in business_days(date(2020, 12, 31)):
        market = rng.gauss(0.0004, 0.01)
        for fund, beta in betas.items():
            yield {"Date": day, "Fund": fund, "NAV": f"{levels[fund]:.4f}"}
            levels[fund] *= 1 + beta * market + (0 if beta == 1 else rng.gauss(0.0001, 0.003))


def portfolios(rng: random.Random) -> Iterator[Row]:
    """At each quarter's end, most positions are as they were; some are new, changed or gone."""
    prices = {ticker: amount(rng, 20, 300) for ticker in STOCKS}
    books: dict[str, dict[str, int]] = {"Larch Equity": {}, "Rowan Balanced": {}, "Willow Income": {}}
    for day in (date(2023, 9, 29), date(2023, 12, 29), date(2024, 3, 28), AS_OF):
        prices = {ticker: cents(price * amount(rng, 0.88, 1.18)) for ticker, price in prices.items()}
        for fund, book in books.items():
            chance = 0.35 if book else 1
            for ticker in STOCKS:
                if rng.random() < chance:
                    book[ticker] = 100 * rng.randint(20, 400) if rng.random() < 0.7 else 0
                if shares := book[ticker]:
                    yield {
                        "Date": day,
                        "Fund": fund,
                        "Ticker": ticker,
                        "Name": STOCKS[ticker][0],
                        "Sector": STOCKS[ticker][1],
                        "Shares": shares,
                        "Price": prices[ticker],
                        "Market Value": shares * prices[ticker],
                    }


def transactions(rng: random.Random) -> Iterator[Row]:
    """A broker's statement, in which nothing is sold that is not held."""
    prices = {ticker: amount(rng, 20, 300) for ticker in list(STOCKS)[:5]}
    held = dict.fromkeys(prices, 0)
    balance = Decimal(0)
    for day in business_days(date(2023, 1, 2))[::3]:
        ticker = rng.choice(list(prices))
        price = prices[ticker] = cents(prices[ticker] * amount(rng, 0.95, 1.06))
        action = rng.choice(["Buy", "Buy", "Sell", "Dividend"]) if held[ticker] else "Buy"
        row: Row = {"Date": day, "Action": action, "Symbol": ticker, "Quantity": "", "Price": "", "Fees": ""}
        if balance < 15_000:
            row.update(Action="Deposit", Symbol="")
            cash = Decimal(40_000)
        elif action == "Dividend":
            cash = cents(held[ticker] * price / 200)
        else:
            bought = rng.randint(5, 40) if action == "Buy" else -rng.randint(1, held[ticker])
            held[ticker] += bought
            fee = amount(rng, 1, 6)
            row.update(Quantity=abs(bought), Price=price, Fees=fee)
            cash = -bought * price - fee
        balance += cash
        yield {**row, "Amount": cash, "Balance": balance}


def write(folder: Path, generate: Callable[[random.Random], Iterator[Row]]) -> None:
    rows = list(generate(random.Random(generate.__name__)))
    with (folder / f"{generate.__name__}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for generate in (holdings, trades, marketing, bars, navs, portfolios, transactions):
        write(folder, generate)


if __name__ == "__main__":
    main()
