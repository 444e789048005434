"""Everyday questions on small files of many kinds, each of which has a wrong reading close by."""

from datetime import date, timedelta

import pytest

from loading import load
from readings import assert_readings

DAYS = [date(2022, 12, 28) + timedelta(days=n) for n in range(12)]

ODD_FILES = {
    "checking": "Date,Description,Amount,Type\n"
    "2024-01-03,CHECK 101,-75.00,CHECK\n2024-01-09,PAYROLL,2000.00,CREDIT\n"
    "2024-01-15,CORVID ENERGY,-60.00,DEBIT\n2024-02-02,CHECK 102,-20.00,CHECK\n",
    "trades": "Date,Ticker,Purchase Price,Shares Purchased,Total Value\n"
    "2023-03-01,ARV,10,5,50\n2023-09-01,BRL,20,2,40\n2024-02-01,ARV,12,10,120\n2024-06-03,ARV,15,1,15\n",
    "closes": "Date,ARV,BRL\n" + "".join(f"{day},{100 + 3 * n},{50 - n}\n" for n, day in enumerate(DAYS)),
    "model_holdings": "Date,Name,Weight (%)\n"
    "2024-03-28,Arven Corp,50\n2024-03-28,Brill Inc,30\n2024-03-28,Corvid Ltd,20\n"
    "2024-06-28,Arven Corp,55\n2024-06-28,Brill Inc,35\n2024-06-28,Dunlin Co,10\n",
    "bond_holdings": "Name,CUSIP,Coupon,Maturity,Market Value\n"
    "Arven 4 2031,037833100,4.0,2031-05-15,900\nBrill 5 2054,594918104,5.0,2054-02-01,100\n"
    "Corvid 3 2027,88160R101,3.0,2027-08-01,400\n",
    "screener": "Ticker,Company,Sector,Market Cap,Dividend Yield,Earnings Date\n"
    "ARV,Arven Corp,Energy,900,3.1,2024-02-01\nETF,Brill Income Fund,Financial,40,5.5,2024-02-08\n"
    "CVD,Corvid Ltd,Energy,300,1.2,2024-03-01\n",
    # The day on which each position was added dates no snapshot.
    "positions": "Symbol,Date Added,Last Price,Quantity,Price Paid,Value\n"
    "ARV,2021-05-03,10,30,8,300\n  2021-05-03,2021-05-03,10,10,7,100\n  2022-01-10,2022-01-10,10,20,8.5,200\n"
    "BRL,2022-01-10,50,4,40,200\n  2022-01-10,2022-01-10,50,3,38,150\n  2023-07-03,2023-07-03,50,1,46,50\n",
}


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("checking", [("How many checks are there?", [2]), ("total of checks", [-95])]),
        (
            "trades",
            [
                ("amount invested by ticker", [185, 40]),
                ("How much did I spend on ARV in 2024?", [135]),
                ("How many ARV shares do I own?", [16]),
            ],
        ),
        ("closes", [("highest price I paid for ARV", None), ("How much did I spend on ARV in 2023?", None)]),
        (
            "model_holdings",
            [("Which holdings are new?", ["Dunlin Co"]), ("Which holdings were trimmed?", None)],
        ),
        ("bond_holdings", [("What is the longest maturity?", ["2054-02-01"])]),
        ("screener", [("how many ETFs", None), ("earnings yield of Arven", None)]),
        ("positions", [("total value", [500])]),
    ],
)
def test_readings_of_odd_files(db, name, cases):
    load(db, name, ODD_FILES[name])
    assert_readings(db, cases)


def test_a_short_word_is_not_looked_for_inside_others(db):
    shops = "".join(f"2024-01-{1 + n % 28:02},POS/SHOP {chr(65 + n % 26)}{n},-10\n" for n in range(60))
    load(
        db,
        "statement",
        f"Date,Description,Amount\n{shops}2024-01-30,FIXED DEPOSIT,-5000\n2024-01-31,PAY,9000\n",
    )
    assert_readings(db, [("total POS spend", [600])])


SUNDAYS = [date(2024, 1, 7) + timedelta(weeks=n) for n in range(10)]
WEEKLY_CLOSES = [100, 104, 101, 108, 97, 99, 103, 102, 105, 106]
YIELDS = [4.0, 4.3, 4.25, 4.05, 4.1, 4.12, 4.11, 4.15, 4.2, 4.18, 4.17, 4.16]

FURTHER_FILES = {
    "index_prices": "Date,Open,High,Low,Close\n"
    + "".join(f"{day},{c - 1},{c + 5},{c - 5},{c}\n" for day, c in zip(SUNDAYS, WEEKLY_CLOSES, strict=True)),
    "treasury_rates": "Date,2 Yr,10 Yr\n"
    + "".join(f"{day},{rate},{rate + 1:.2f}\n" for day, rate in zip(DAYS, YIELDS, strict=True)),
    "fund_holdings": "Fund Name,Stock Name,Sector,Weight (%)\n"
    "Larch Fund,Arven Pharma,Drugs,30\nLarch Fund,Brill Labs,Drugs,20\nLarch Fund,Corvid Rail,Transport,10\n"
    "Willow Fund,Arven Pharma,Drugs,15\nWillow Fund,Dunlin Pharma,Drugs,40\n",
    "account": "Date,Time,Name,Category,Notes,Amount,Money Out,Money In\n"
    "2024-01-03,09:15:00,Corvid,Groceries,Groceries,-40,-40,\n2024-01-09,17:00:00,Payroll,Income,,900,,900\n"
    "2024-01-15,08:30:00,Corvid,Groceries,,-25,-25,\n2024-01-20,12:00:00,Dunlin,Travel,,-100,-100,\n",
    "transactions": "Scheme,Date,Description,Amount,Units,NAV,Type\n"
    "Larch Growth,2024-01-05,Purchase,1000,100,10,PURCHASE\nLarch Growth,2024-02-05,Instalment 2,600,50,12,PURCHASE\n"
    "Willow Bond,2024-02-07,Purchase,500,25,20,PURCHASE\nWillow Bond,2024-03-01,Payout,-210,-10,21,REDEMPTION\n",
    "filings": "Manager,Issuer,Ticker,Shares,Market Value\n"
    "Larch,ARVEN INC,ARV,10,100\nLarch,BRILL INC,BRL,20,300\nWillow,Arven Incorporated,ARV,5,50\n",
}


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        (
            "index_prices",
            [
                ("highest weekly close", [108]),
                # A week goes by the date of its row, and not by its Monday.
                ("Which week had the lowest close?", ["2024-02-04"]),
            ],
        ),
        (
            "treasury_rates",
            [
                ("biggest daily drop in the 2 yr yield", [-0.2]),
                ("biggest one-day drop in the 2 yr yield", [-0.2]),
                ("Where did the 10 yr start the year?", None),
            ],
        ),
        (
            "fund_holdings",
            [
                ("overlap between Larch Fund and Willow Fund", [15]),
                ("Which fund is the most diversified by number of stocks?", ["Larch Fund"]),
                ("pharma stocks in Larch Fund", None),
                ("biggest holding in Larch Fund > how many stocks does that fund have", [3]),
            ],
        ),
        (
            "account",
            [
                ("money in minus money out", [735]),
                ("How much did I spend on groceries?", [65]),
                ("last time I paid Corvid", ["2024-01-15"]),
            ],
        ),
        (
            "transactions",
            [
                ("How many units of Larch Growth do I hold?", [150]),
                ("How much have I invested?", [2100]),
                ("my average cost per unit of Willow Bond", [20]),
                ("Which schemes did I sell without buying?", None),
            ],
        ),
        ("filings", [("How many shares of Arven does Willow hold?", [5])]),
    ],
)
def test_readings_of_further_files(db, name, cases):
    load(db, name, FURTHER_FILES[name])
    assert_readings(db, cases)
