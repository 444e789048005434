"""Everyday ways to ask for a sum, a difference or a change, alone and as follow-ups."""

import pytest

from loading import load
from readings import Cases, assert_readings
from support import ask

# By the table's name: its file, and its cases as `assert_readings` takes them.
TABLES: dict[str, tuple[str, Cases]] = {
    "larch_holdings": (
        """Ticker,Name,Sector,Shares,Market Value,Weight (%),Location,Asset Class
ARV,Arven Corp,Energy,100,4000,40,Norway,Equity
BRL,Brill Inc,Energy,250,2500,25,Norway,Equity
IT,Ilmar Tools,Industrials,40,1500,15,Chile,Equity
2,Tarn Power,Industrials,40,400,4,Chile,Equity
USD,Cash,Cash,100,100,1,Chile,Cash
CVD,Corvid Plc,Utilities,30,1000,10,Chile,Equity
DNE,Dunne Ltd,Utilities,10,500,5,Chile,Equity
""",
        [
            ("How many dollars are in Energy?", [6500]),
            ("Energy weight in dollars", [6500]),
            ("What do the holdings add up to in dollars?", [10000]),
            ("Arven minus Brill weight", [15]),
            ("How many more shares of Brill than Arven?", [150]),
            ("top 2 total weight", [65]),
            ("How much of the fund do its two largest holdings make up?", [65]),
            ("What percent of the fund is in Chilean companies?", [35]),
            ("Which sector is Corvid in? > total weight of that sector", [15]),
            ("List the Utilities holdings > total value?", [1500]),
            ("Which countries have more than 2 stocks?", ["Chile"]),
            ("How many shares of Arven? > and how many of Brill?", [250]),
        ],
    ),
    "yew_positions": (
        """Date,Fund,Company,Shares,Market Value
2024-01-31,Yew,Arven Corp,100,4000
2024-01-31,Yew,Brill Inc,200,3000
2024-01-31,Yew,Corvid Plc,300,2000
2024-02-29,Yew,Arven Corp,110,4100
2024-02-29,Yew,Corvid Plc,310,2100
2024-02-29,Yew,Dunne Ltd,40,900
2024-03-28,Yew,Arven Corp,120,4300
2024-03-28,Yew,Dunne Ltd,50,1000
""",
        [
            ("Which names were held in every month?", ["Arven Corp"]),
            ("Which names had market value above 4200 in every month?", None),
            ("How many names were held on all three dates?", [1]),
            ("How many names were held in at least 2 months?", [3]),
            ("What did the fund sell out of in February 2024?", ["Brill Inc"]),
            ("largest holding in January 2024 > how many shares of it do we have now?", [120]),
        ],
    ),
    "swaps": (
        """Time,Coin,Side,Level,Result
2024-05-01,ARV,Buy,30,0
2024-05-02,ARV,Sell,21,5
2024-05-03,ARV,Sell,19,-2
2024-05-04,BRL,Sell,7,9
2024-05-05,BRL,Buy,6,0
""",
        [("highest level I sold ARV for", [21])],
    ),
    "filings": (
        """Fund,Security,CUSIP,Shares,Market Value
Larch,Arven Inc Class A,111111108,11,1700
Larch,Arven Inc Class C,111111207,21,3300
Larch,Brill Corp,222222109,5,160
Yew,Brill Corp,222222208,9,180
""",
        [
            ("How many shares of Arven Inc Class A does Larch hold?", [11]),
            ("How many securities are in both funds?", [0]),
        ],
    ),
    "fills": (
        """Date,Action,Symbol,Quantity,Price,Amount
2024-01-02,Buy,ARV,10,18,-180
2024-01-03,Buy,BRL,1,40,-40
2024-01-09,Gold Subscription,,,,-5
2024-02-03,Sell,BRL,1,42,42
""",
        [
            ("How many stocks do I hold?", [1]),
            ("How many stocks have I ever held?", [2]),
            ("How many buys?", [2]),
        ],
    ),
    "account": (
        "Date,Description,Amount,Balance\n2024-01-05,Grocer,-80,920\n2024-02-01,Salary,500,1420\n2024-02-09,Grocer,-30,1390\n",
        [("By how much did spending increase in February?", [-50])],
    ),
    "orchards": (
        "Date,Grower,Age,Pounds,Revenue\n2024-01-01,Ann,61,100,250\n2024-02-02,Bo,25,200,600\n2024-03-03,Cy,40,400,900\n",
        [
            ("Which growers had revenue in every month?", None),
            ("How many pounds did Ann sell?", [100]),
            ("revenue in January > What is it now?", None),
        ],
    ),
    "fund_navs": (
        """Date,Fund,NAV,Net Assets
2022-12-30,Larch,10,1000000
2022-12-30,Yew,20,500000
2023-06-30,Larch,9,950000
2023-06-30,Yew,22,560000
2023-12-29,Larch,8,900000
2023-12-29,Yew,25,650000
2024-06-28,Larch,11,1200000
2024-06-28,Yew,24,640000
2024-12-31,Larch,12,1500000
2024-12-31,Yew,30,800000
""",
        [
            ("How big is Yew?", [800000]),
            ("How much does Larch manage?", [1500000]),
            ("total AUM on 2023-12-29", [1550000]),
            ("By what percent did Yew's net assets grow in 2023?", [30]),
            ("Yew NAV $ change in 2024", [5]),
            ("Yew return in CY 2024", [20]),
            ("Larch NAV at end-2023", [8]),
            ("How far back does the Yew history go?", ["2022-12-30"]),
            ("NAV of both funds at the end of 2023", [8, 25]),
            ("How many days was Yew above 22.000001?", [3]),
            ("combined net assets of Larch and Yew", [2300000]),
            ("By how much did the NAV of Yew rise in 2024?", [5]),
            ("How many dollars did Yew gain in 2024?", None),
            ("top performer, 2024", ["Larch"]),
            ("Yew NAV on 2023-06-30 > and now?", [30]),
        ],
    ),
    "manager_returns": (
        "Date,Larch,Yew\n" + "".join(f"2024-{n:02}-28,{n % 3 - 1}.1%,{1 - n % 4}.2%\n" for n in range(1, 13)),
        [("How much does Larch manage?", None), ("How many dollars does Yew manage?", None)],
    ),
    "statement": (
        """Date,Description,Debit,Credit,Status,Balance
2024-03-01,Wire Received Arven,,900.00,Posted,1900.00
2024-03-05,Wire Sent Brill,300.00,,Posted,1600.00
2024-03-19,Corner Grocer,45.50,,Posted,1554.50
2024-04-02,Wire Received Arven,,800.00,Posted,2354.50
2024-04-09,Corner Grocer,54.50,,Posted,2300.00
2024-04-09,Yew Fuel,60.00,,Posted,2240.00
2024-04-10,Larch Cafe,4.00,,Pending,0.00
""",
        [
            ("How much was in the account on 2024-03-20?", [1554.5]),
            ("current balance", [2240]),
            ("Show the dates and amounts of debits over 100", [300]),
            ("How many wires were received?", [2]),
            ("How many wires were sent or received?", [3]),
            ("How much went into the account on 2024-04-02?", [800]),
            ("How many dollars did I spend at Corner Grocer?", [100]),
        ],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_phrasing_gets_its_figure(db, name):
    file, cases = TABLES[name]
    load(db, name, file)
    assert_readings(db, cases)


def test_the_oldest_has_the_highest_age(db):
    load(db, "staff", "Name,Age\nBo,25\nAnn,61\nCy,40\n")
    assert [row["name"] for row in ask(db, "List staff by age, oldest first").rows] == ["Ann", "Cy", "Bo"]
