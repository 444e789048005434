"""Questions that join a ranking, a direction, a bound and a period, on files with no definition."""

from datetime import date, timedelta

import pytest

from loading import load
from readings import assert_readings

# Six days across New Year, twice: each year has a return of its own.
DAYS = [
    date(2021, 12, 30),
    date(2021, 12, 31),
    date(2022, 6, 1),
    date(2022, 12, 30),
    date(2023, 6, 1),
    date(2023, 12, 29),
]
CLOSES = {
    ("ARV", "Energy"): [100, 100, 120, 110, 104, 132],
    ("BRL", "Energy"): [50, 50, 40, 45, 47, 46],
    ("CVD", "Retail"): [20, 20, 18, 12, 15, 18],
}
WEEK = [date(2024, 3, 4) + timedelta(days=n) for n in range(12)]
YIELDS = [4.0, 4.3, 4.26, 4.05, 4.1, 4.12, 4.04, 4.15, 4.2, 4.18, 4.17, 4.16]

FILES = {
    "prices": "Date,Ticker,Sector,Close\n"
    + "".join(
        f"{day},{ticker},{sector},{close}\n"
        for (ticker, sector), closes in CLOSES.items()
        for day, close in zip(DAYS, closes, strict=True)
    ),
    "treasury_rates": "Date,2 Yr,10 Yr\n"
    + "".join(f"{day},{rate},{rate + 1:.2f}\n" for day, rate in zip(WEEK, YIELDS, strict=True)),
    "stocks": """Symbol,Name,Last Sale,Net Change,% Change,Market Cap,Sector
ARV,Arven Corp,$120.00,3.00,2.564%,9000000000,Energy
UP,Upland Air Inc,$4.00,-1.00,-20.000%,50000000,Transport
BRL,Brill Inc,$60.00,-0.60,-0.990%,7000000000,Energy
CVD,Corvid Ltd,$11.00,1.00,10.000%,300000000,Transport
""",
    "companies": """Symbol,Name,Price,Book Value,Market Cap,Price/Book
ARV,Arven Corp,12,24,90,0.5
BRL,Brill Inc,60,20,70,3
CVD,Corvid Ltd,2,0.5,30,4
""",
    "top_tens": """ETF,Ticker,Name,Weight
LRC,ARV,Arven Corp,0.12
LRC,BRL,Brill Inc,0.08
LRC,CVD,Corvid Ltd,0.03
WLW,ARV,Arven Corp,0.06
WLW,DNL,Dunlin Power,0.21
WLW,EDR,Eider Ltd,0.04
""",
    "account": """Date,Name,Category,Amount,Money Out,Money In
2024-01-03,Bill's,Eating out,-20,-20,
2024-01-09,Dunlin Power,Bills,-90,-90,
2024-01-15,Eider Ltd,Income,900,,900
2024-02-02,Eider Ltd,Shopping,-4,-4,
2024-02-12,Dunlin Power,Bills,-70,-70,
2024-02-20,Finch Gym,Leisure,-30,-30,
""",
    "trades": """Date,Symbol,Side,Quantity,Price,Amount
2024-01-03,ARV,Buy,10,10,-100
2024-01-04,BRL,Buy,100,8,-800
2024-02-05,ARV,Sell,10,15,150
2024-02-06,BRL,Sell,100,7,700
""",
    "bond_holdings": """Name,CUSIP,Sector,Coupon,Duration,Market Value
Arven 2054,037833100,Energy,4.0,18,100
Arven 2026,594918104,Energy,5.0,2,900
Corvid 2034,88160R101,Transport,3.0,8,400
""",
    "holdings": """Date,Fund,Issuer,Ticker,Shares,Market Value
2023-12-31,Larch,Arven Corp,ARV,10,100
2023-12-31,Larch,Brill Inc,BRL,50,300
2023-12-31,Willow,Arven Corp,ARV,40,400
2024-06-30,Larch,Arven Corp,ARV,8,360
2024-06-30,Larch,Brill Inc,BRL,20,140
2024-06-30,Larch,Corvid Ltd,CVD,1,10
2024-06-30,Willow,Arven Corp,ARV,40,1800
""",
}

CASES: dict[str, list[tuple[str, list[object] | None]]] = {
    "prices": [
        ("ARV return in 2023 vs 2022", [10, 20]),
        ("ARV return in 2022 and 2023", [10, 20]),
        ("ARV return in June of each year", None),
        ("Which stocks fell in 2022 by more than 20%?", ["CVD"]),
        ("Which stock had the lowest close in 2023?", [15]),
        ("Which stocks have a drawdown of more than 9%?", ["CVD"]),
        ("ARV drawdown by year", [0, -100 / 12, -600 / 110]),
        ("best and worst year of ARV", None),
        ("Which stock fell the least in 2022?", ["BRL"]),
        ("Which sector did best in 2022?", None),
        ("When did ARV last close below 115?", ["2023-06-01"]),
        ("On which days did ARV drop more than $7?", ["2022-12-30"]),
        ("highest close of ARV in 2023 > what day was that > and the lowest close?", [104]),
    ],
    "treasury_rates": [
        ("How many days did the 2 yr fall more than 5 basis points?", [2]),
        ("biggest daily rise in the 2 yr > and fall", [-0.21]),
    ],
    "stocks": [
        ("stocks under $5", ["UP"]),
        ("How many stocks are up?", [2]),
        ("stocks that rose by more than $2", ["ARV"]),
        ("largest company that fell", ["Brill Inc"]),
        ("best performing sector", None),
    ],
    "companies": [
        ("Which stocks trade below book value?", None),
        ("book value of Brill", [20]),
    ],
    "top_tens": [
        ("largest holding of WLW", ["Dunlin Power"]),
        ("top 2 concentration for each ETF", [27, 20]),
        ("anything over 10%?", ["ARV", "DNL"]),
    ],
    "account": [
        ("How much did I spend on bills?", [160]),
        ("How much did I get from Eider?", [900]),
        ("Who did I pay the most?", ["Dunlin Power"]),
        ("average transactions per month", [3]),
        ("lowest money out", [4]),
        ("How much did I earn in 2024?", [900]),
        ("What was my income in January?", [900]),
        ("How much did I send to Eider?", [4]),
        ("How much did I spend in the first week of February?", None),
    ],
    "bond_holdings": [
        ("Which sector has the longest duration?", ["Transport"]),
        ("sectors with duration above 5", ["Transport"]),
    ],
    "trades": [
        ("biggest realised loss", ["BRL"]),
        ("How many trades over $500?", [2]),
        ("share balance of BRL on 31 January 2024", [100]),
    ],
    "holdings": [
        ("Who owns the most ARV?", ["Willow"]),
        ("Which fund has the largest position?", [1800]),
        ("Which funds hold neither Brill nor Corvid?", ["Willow"]),
        ("Which stocks does only Larch hold?", None),
        ("Larch's biggest sells in 2024", None),
        ("What did Larch sell the most in 2024?", ["Brill Inc"]),
        ("Larch top holding in 2023 vs 2024", ["Brill Inc", "Arven Corp"]),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_combined_readings(db, name):
    load(db, name, FILES[name])
    assert_readings(db, CASES[name])
