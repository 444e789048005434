"""A broker's trades and a fund's holdings, and the short follow-ups that people ask of them."""

from datetime import date

import pytest

from loading import load
from readings import Cases, assert_readings

YEAR_ENDS = [date(year, 12, 31) for year in range(2017, 2024)]
CLOSES = [100, 120, 90, 99, 110, 105, 126]

FILES = {
    "trades": """Action,Time,Ticker,Name,No. of shares,Price / share,Result (EUR),Total (EUR)
Market buy,2023-11-02 10:00:00,ARV,Arven,10,20.00,,200.00
Market buy,2023-11-09 10:00:00,BRL,Brill,50,3.00,,150.00
Market buy,2024-01-10 10:00:00,ARV,Arven,10,30.00,,300.00
Market sell,2024-02-12 10:00:00,ARV,Arven,10,26.00,60.00,260.00
Market sell,2024-02-13 10:00:00,BRL,Brill,20,2.00,-20.00,40.00
Market sell,2024-03-14 10:00:00,BRL,Brill,10,2.50,-5.00,25.00
Market sell,2024-03-15 10:00:00,ARV,Arven,5,40.00,50.00,200.00
""",
    "tradebook": """symbol,trade_date,trade_type,quantity,price
ARV,2024-01-02,buy,10,20
BRL,2024-01-03,buy,10,50
CVD,2024-01-04,buy,10,8
ARV,2024-02-05,sell,10,25
BRL,2024-02-06,sell,10,41
CVD,2024-02-07,sell,5,7
""",
    "activities": """Transaction Date,Action,Symbol,Quantity,Price,Net Amount,Activity Type
2023-01-05,Buy,ARV,10,20.00,-200.00,Trades
2023-02-06,Buy,BRL,30,10.00,-300.00,Trades
2023-03-07,DIV,ARV,0,0,4.00,Dividends
2023-06-08,,BRL,0,0,7.00,Dividends
2024-03-11,,BRL,0,0,9.00,Dividends
2024-04-12,Sell,BRL,5,12.00,60.00,Trades
""",
    "statement": """Date,Description,Amount,Balance
2024-03-01,Corvid Payroll,2000.00,2100.00
2024-03-04,Dunlin Rent,-900.00,1200.00
2024-03-15,Consolidated Charges,-12.00,1188.00
2024-03-28,Interest Paid,2.00,1190.00
2024-03-29,Overdraft Interest,-7.00,1183.00
2024-04-02,Maple Garage,-500.00,683.00
2024-04-02,Larch Bakery,-3.00,680.00
""",
    "holdings": """Ticker,Name,Sector,Market Value,Weight (%)
ARV,Arven Corp,Energy,400,40
BRL,Brill Inc,Utilities,250,25
CVD,Corvid Ltd,Utilities,200,20
DNL,Dunlin Co,Utilities,100,10
CASH,Egret Plc,Energy,50,5
""",
    "filings": "Date,Fund,Issuer,Ticker,Shares,Value,Ownership\n"
    + "".join(
        f"{day},Larch Capital,Arven Corp,ARV,{shares},{shares * 10},2.5\n"
        f"{day},Larch Capital,Brill Inc,BRL,40,400,11.5\n{day},Maple Partners,Arven Corp,ARV,900,9000,7.5\n"
        for day, shares in [("2024-03-31", 50), ("2024-06-30", 80), ("2024-09-30", 30)]
    ),
    "accounts": """Account Number,Investment Name,Symbol,Sector,Shares,Total Value
A1,Arven Index ETF,ARV,Information Technology,10,400
A1,Brill Inc,IT,Utilities,5,250
B2,Corvid Bond ETF,CVD,Utilities,20,200
""",
    "models": """Portfolio,Holding,Weight,OCF
Larch Nordic Fund,BANK ARVEN CORP,0.75,0.002
Larch Nordic Fund,BANK BRILL CORP,0.25,0.006
Larch Alpine Fund,BANK ARVEN CORP,0.4,0.002
Larch Alpine Fund,CORVID LTD,0.6,0.001
""",
    "funds": """Fund Name,Category,AUM,Fund Age Years,3 Yr Return,5 Yr Return
Larch Growth,Equity,900,12,14.0,11.0
Maple Income,Debt,400,2,5.0,6.0
Willow Credit,Debt,300,9,7.0,4.0
Rowan Value,Equity,200,6,9.0,8.0
""",
    "budget": """Date,Memo,Original Description,Category,Amount
2024-03-01,,Corvid Payroll,Income,2000.00
2024-03-04,,Dunlin Lettings,Mortgage & Rent,-900.00
2024-03-09,,Larch Market,Groceries,-70.00
2024-03-19,for the party,Larch Market,Groceries,-130.00
2024-04-01,,Corvid Payroll,Income,2100.00
2024-04-06,,Maple Garage,Auto,-300.00
""",
    "prices": "Date,Close,Adj Close\n"
    + "".join(
        f"{day},{close},{close - 6 + n}\n"
        for n, (day, close) in enumerate(zip(YEAR_ENDS, CLOSES, strict=True))
    ),
    "bars": """Date,Price,Open,High,Low,Change %
2024-01-02,100,100,101,99,0.50%
2024-01-03,103,90,104,89,3.00%
2024-01-04,96,110,111,95,-6.80%
2024-01-05,91,95,96,90,-5.21%
2024-01-08,98,92,99,91,7.69%
""",
    # Brill moves twice as far as Arven, and Corvid the other way.
    "returns": "Date,Arven,Brill,Corvid\n"
    + "".join(
        f"{2022 + n // 12}-{n % 12 + 1:02}-28,{move}%,{2 * move}%,{-move}%\n"
        for n, move in enumerate(
            [1, -2, 3, 1, 2, -1, 4, 1, 2, 1, 3, 2, 1, 2, -10, 4, 3, 1, 2, -1, 1, 2, 1, 3]
        )
    ),
}

CASES: dict[str, Cases] = {
    "trades": [
        ("how many Arven shares do I own > average buy price", [25]),
        ("profit on Brill > how many trades", [3]),
        ("how many buys in November 2023 > which ticker had the most?", ["ARV", "BRL"]),
        ("what did I pay for Arven", [500]),
        ("how many shares of Brill did I sell > for how much", [65]),
        # Half of the sales won, and a purchase is neither.
        ("win rate", [50]),
        ("total gains", [85]),
        ("total losses", [-25]),
        ("portfolio value", None),
    ],
    "tradebook": [
        ("which stocks did I lose money on", ["BRL", "CVD"]),
        ("how many stocks did I make money on", [1]),
        ("stocks bought under $10", ["CVD"]),
        ("net amount invested", [85]),
        ("which stock did I put the most money into", [500]),
        ("what did I sell most of", [410]),
        ("how many CVD shares did I buy > how many are left", None),
        ("total buys and sells", [695]),
        ("how much did I spend buying stocks in January", [780]),
        ("which closed position lost the most", ["BRL"]),
    ],
    "activities": [
        ("total dividends", [20]),
        ("how many shares of BRL do I hold", [25]),
        ("total dividends in 2023 > 2024 so far?", [9]),
        ("how many dividends has BRL paid > what's the average amount", [8]),
    ],
    "statement": [
        ("how much did I pay in charges", [-12]),
        ("how much interest did I earn", [2]),
        ("last transaction", ["Larch Bakery"]),
        ("top 1 places I spend", ["Dunlin Rent"]),
    ],
    "holdings": [
        ("top 2 holdings > total weight", [65]),
        ("largest sector > how many holdings", [3]),
        ("how much is in the top 3", [85]),
        ("top 2 holdings > what do they total?", [650]),
        ("which sector has the biggest average position", [225]),
        ("top 2 holdings > what percent are they", [65]),
        ("which holding is the smallest > how big is the position", [50]),
        ("total value of utilities > how many of them are over 150", [2]),
        ("How much cash is there?", None),
        ("HHI by name", [2750]),
        ("sector weights > just utilities > top 2 in it", ["Brill Inc", "Corvid Ltd"]),
    ],
    "filings": [
        ("Larch Capital's peak Arven shares", [80]),
        ("Larch Capital's Arven shares > is that up or down", None),
        ("who holds Arven > how much does each have", [300, 9000]),
        ("positions where ownership is above 9%", None),
        ("overlap between Larch Capital and Maple Partners > which stocks", None),
    ],
    "accounts": [("show my ETFs", None), ("value of the IT sector", [400])],
    "models": [
        ("what is the OCF of Larch Nordic Fund", [0.003]),
        ("biggest holding in the Alpine fund", ["CORVID LTD"]),
        ("weight of Bank of Brill in Larch Nordic Fund in percent", [25]),
        ("which fund has more weight in Bank Arven", ["Larch Nordic Fund"]),
    ],
    "funds": [
        ("which fund has the best 5 year return > among debt funds?", ["Maple Income"]),
        ("average 3 year return by category > only funds with AUM over 350", [14, 5]),
        ("which fund is the most diversified", None),
        ("top 10 concentration for Larch Growth", None),
        ("which fund has the best 5 year return > and over 3 years?", None),
    ],
    "budget": [
        ("What was my income in 2024?", [4100]),
        ("where do I spend the most", ["Dunlin Lettings"]),
        ("average grocery bill", [100]),
        ("how much rent have I paid", [900]),
    ],
    "prices": [
        ("return over 5 years > and over 3", [100 * (126 / 99 - 1)]),
        ("total return over 3 years", [100 * (126 / 96 - 1)]),
        ("return by year > how many were positive", [4]),
    ],
    # The day that opened lowest closed up, and the day that opened highest closed down.
    "bars": [
        ("biggest gap down", ["2024-01-03"]),
        ("biggest gap up", ["2024-01-04"]),
        ("biggest one-day drop", [-6.8]),
    ],
    "returns": [
        ("beta of Brill to Arven > and to Corvid?", [-2]),
        ("correlation of Arven with Brill > and with Corvid?", [-1]),
        ("Arven drawdown in 2022 > and overall?", [-10]),
        ("which fund had the deepest drawdown > how did it do in March 2022", [-3]),
        ("which had the deepest drawdown", ["Corvid"]),
        ("Arven worst peak-to-trough", [-10]),
        ("max drawdown of Arven > when was the bottom?", None),
        ("best performer in 2022 > how much did it make? > and the worst one?", ["Corvid"]),
        ("Brill's biggest monthly gain > which month was that", [8, 8]),
        ("in how many months did all three close down", None),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_trade_readings(db, name):
    load(db, name, FILES[name])
    assert_readings(db, CASES[name])
