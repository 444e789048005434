"""Files whose columns are named or filled in a way of their own, and the words that their owners use."""

import pytest

from loading import load
from readings import Cases, assert_readings

FILES = {
    "funds": """Fund,Category,1M,6M,1Y,3Y,Cost
Amber Equity,Equity,-1.5,4.0,12.5,30.1,0.75%
Basalt Bond,Bond,0.2,-0.8,3.1,-2.0,0.20%
Cobalt Gold,Commodity,2.4,9.9,18.2,11.0,0.45%
Dolomite Value,Equity,-0.3,1.2,-4.4,44.5,0.95%
""",
    "etfs": """Fund,Category,AUM,Exit Fees
Amber Equity,Equity,900,0.75%
Basalt Bond,Bond,700,0.20%
Cobalt Gold,Commodity,500,0.45%
""",
    "positions": """Symbol,Description,Trade Date,Quantity,Last Price,Current Value,Total Gain/Loss Dollar,Today's Gain/Loss Dollar
ARV,ARVEN ADVANCED MATLS,2021-03-15,10,50.00,500.00,-120.00,4.00
BRL,BRILL INC,2022-07-19,30,20.00,600.00,80.00,-40.00
CVD,CORVID LTD,2023-01-25,5,100.00,500.00,-30.00,1.00
DNL,DUNLIN CO,2023-11-30,40,10.00,400.00,15.00,2.00
""",
    "managers": """Fund,Ticker,Company,Shares,Market Value
Alder,ARV,Arven Corp,10,4000
Alder,BRL,Brill Inc,70,3000
Alder,CVD,Corvid Ltd,20,3000
Birch,ARV,ARVEN CORPORATION,3,100
Birch,BRL,BRILL INCORPORATED,40,800
Birch,HRN,HERON LIMITED,9,100
""",
    "activity": """Date,Action,Symbol,Quantity,Price,Amount
2024-01-15,WIRE TRANSFER FROM BANK,,,,5000.00
2024-01-16,Buy,ARV,10,50.00,-500.00
2024-02-16,Savings plan,ARV,2,55.00,-110.00
2024-03-18,Sell,ARV,12,60.00,720.00
2024-04-22,WIRE TRANSFER TO BANK,,,,-700.00
""",
    "stocks": """Symbol,Name,Last Sale,% Change,Market Cap,Volume
ARV,Arven Corp,50.25,1.2%,9000000000,1200
BRL,Brill Inc,20.10,-0.4%,3000000000,3400
CVD,Corvid Ltd,99.00,0.1%,500000000,560
""",
    "history": """Date,Ticker,Company,Shares,Market Value,Weight (%)
2023-12-29,ARV,Arven Corp,10,600,60
2023-12-29,BRL,Brill Inc,20,400,40
2024-01-31,ARV,Arven Corp,10,700,70
2024-01-31,BRL,Brill Inc,15,300,30
2024-02-29,ARV,Arven Corp,10,500,50
2024-02-29,BRL,Brill Inc,15,300,30
2024-02-29,CVD,Corvid Ltd,4,200,20
""",
}

CASES: dict[str, Cases] = {
    "funds": [
        ("best 3 year return", [44.5]),
        ("1 year return of Cobalt Gold", [18.2]),
        ("lowest expense ratio", [0.2]),
    ],
    "etfs": [("lowest expense ratio", None), ("lowest exit fees", [0.2])],
    "positions": [
        ("2 worst positions by total gain/loss in dollars", [-120, -30]),
        ("value of Arven Advanced Materials", [500]),
        ("when did I buy BRL", ["2022-07-19"]),
    ],
    "managers": [
        ("total value of Arven across all funds", [4100]),
        ("which stocks do the two funds have in common", ["ARV", "BRL"]),
        ("positions that are more than 35% of their fund", [40, 80]),
    ],
    "activity": [
        ("how much did I deposit", [5000]),
        ("how much did I withdraw", [-700]),
        ("how many shares of ARV did I buy", [12]),
    ],
    "stocks": [("what was the volume of Brill today", [3400])],
    "history": [
        ("highest weight Arven ever had > when was that", ["2024-01-31"]),
        ("whose weight rose the most from 31 January 2024 to 29 February 2024 > and fell the most?", [-20]),
        ("which stocks are new since the start of the year", ["Corvid Ltd"]),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_layout_readings(db, name):
    load(db, name, FILES[name])
    assert_readings(db, CASES[name])
