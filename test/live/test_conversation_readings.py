"""What a follow-up keeps of the question before it, and what it lets go."""

import pytest

from loading import load
from readings import Cases, assert_readings

FILES = {
    "portfolios": """Fund,Ticker,Company,Sector,Shares,Market Value
Alder,ARV,Arven Corp,Energy,10,4000
Alder,BRL,Brill Inc,Energy,70,1000
Alder,CVD,Corvid Ltd,Utilities,20,2500
Alder,DNL,Dunlin Co,Utilities,30,1500
Alder,EDR,Eider plc,Utilities,5,600
Alder,FNC,Finch Group,Materials,8,400
Birch,ARV,Arven Corp,Energy,3,1200
Birch,GNT,Gannet Inc,Materials,40,3000
Birch,HRN,Heron Ltd,Materials,9,500
Birch,CVD,Corvid Ltd,Utilities,2,250
""",
    "holdings": """Ticker,Name,Sector,Shares,Market Value
ARV,Arven Corp,Energy,10,4000
BRL,Brill Inc,Energy,70,1000
CVD,Corvid Ltd,Utilities,20,2500
DNL,Dunlin Co,Utilities,30,1500
EDR,Eider plc,Utilities,5,600
FNC,Finch Group,Materials,8,400
""",
    "etfs": """Symbol,Name,Provider,AUM,Expense Ratio
AAA,Amber Equity ETF,Quillon,900,0.30%
BBB,Basalt Bond ETF,Quillon,700,0.10%
CCC,Cobalt Gold ETF,Tarnhelm,500,0.50%
DDD,Dolomite Value ETF,Tarnhelm,300,0.90%
EEE,Emerald Growth ETF,Tarnhelm,100,0.04%
""",
    "trades": """Date,Action,Symbol,Quantity,Price,Commission,Amount
2023-02-01,Buy,BRL,20,10.00,1.00,-201.00
2023-03-06,Buy,ARV,10,50.00,2.00,-502.00
2023-06-15,Dividend,ARV,,,,7.00
2024-01-09,Buy,ARV,5,60.00,3.00,-303.00
2024-04-02,Sell,BRL,10,14.00,4.00,136.00
2024-05-20,Sell,ARV,5,70.00,5.00,345.00
2024-06-14,Dividend,ARV,,,,9.00
""",
    "card": """Date,Description,Category,Amount
2024-03-02,MARLOW GROCER,Groceries,-40.00
2024-03-09,SKYLARK AIR,Travel,-300.00
2024-03-16,MARLOW GROCER,Groceries,-20.00
2024-03-23,PENNY MARKET,Groceries,-90.00
2024-04-05,FERRY LINES,Travel,-50.00
2024-04-13,PENNY MARKET,Groceries,-10.00
2024-04-20,SKYLARK AIR,Travel,-120.00
2024-04-28,PAYMENT THANK YOU,,450.00
""",
    "prices": """Date,Ticker,Close,Volume
2022-12-29,ARV,100,10
2022-12-30,ARV,100,11
2023-06-15,ARV,80,12
2023-12-29,ARV,130,13
2024-06-14,ARV,140,14
2024-12-31,ARV,143,15
2022-12-29,BRL,50,20
2022-12-30,BRL,50,21
2023-06-15,BRL,51,22
2023-12-29,BRL,55,23
2024-06-14,BRL,60,24
2024-12-31,BRL,77,25
2022-12-29,CVD,20,30
2022-12-30,CVD,20,31
2023-06-15,CVD,22,32
2023-12-29,CVD,25,33
2024-06-14,CVD,21,34
2024-12-31,CVD,20,35
""",
    "stocks": """Symbol,Name,Price,% Change,YTD Return
ARV,Arven Corp,50.25,1.2%,-30%
BRL,Brill Inc,20.10,-2.4%,8%
CVD,Corvid Ltd,99.00,-0.1%,12%
""",
    "matches": """Opponent,Season,Competition,Referee,Crowd
Hythe,2011,League,Okafor,300
Deal,2012,Cup,Lindqvist,500
Rye,2012,Cup,Marchetti,200
Sandwich,2012,League,Novak,900
""",
}

CASES: dict[str, Cases] = {
    "portfolios": [
        ("Alder's top 2 holdings > what share of its portfolio are they?", [65]),
        ("Alder's top 2 holdings > what percent of the fund is that > and the top 3?", [80]),
        ("Alder's top 2 holdings > what percent of the fund is that > same for Birch", [100 * 4200 / 4950]),
        ("what does Alder hold > without Arven, what's the total value?", [6000]),
        ("largest holding of each fund > and the smallest", [400, 250]),
        ("who holds ARV > which of them has the most shares > combined value across all", [5200]),
        ("which stocks are in both funds", ["Arven Corp", "Corvid Ltd"]),
    ],
    "holdings": [
        ("top 3 holdings > which of them are utilities > how many holdings are in the fund altogether", [6]),
        ("largest energy holding > what share of that sector is it?", [80]),
        ("which sector has the most holdings > total value?", [4600]),
        ("two biggest names in utilities > and the smallest one", [600]),
        ("biggest position > how many shares? > what's the second biggest", [2500]),
        ("largest position > and the second?", [2500]),
        ("Which sector has the most names? > how many is that", [3]),
        ("how many holdings have a value under 2000 > which sector has the most of them?", ["Utilities"]),
        ("top 2 holdings > what percent of the fund is that > and in dollars?", [6500]),
        ("value of Brill > how many do I have", [70]),
        ("top 1 utilities holdings > what percent of the fund is that > and the top 2?", None),
        ("value of Arven > excluding Brill, total value", [9000]),
        ("top 5 concentration > and the top 2?", [65]),
        ("If Arven falls 10%, how much would the fund lose?", [400]),
        ("If I put $1,000 in the fund, how much of that is in Corvid?", [250]),
    ],
    "etfs": [
        ("average expense ratio for Quillon > total AUM?", [1600]),
        ("3 biggest ETFs by AUM > which is the cheapest of these? > and the most expensive", [0.5]),
    ],
    "trades": [
        ("How many ARV shares did I buy? > what price did I sell at", [70]),
        ("How many ARV shares did I buy? > when was the first purchase", ["2023-03-06"]),
        ("dividends by symbol > which paid the most?", [16]),
        ("dividends by year > and in total?", [16]),
        ("which was the biggest purchase in 2024? > how much have I paid in commissions overall", [15]),
        ("Are there any stocks where I sold more shares than I bought?", None),
    ],
    "card": [
        ("average groceries transaction > the 2 largest", ["2024-03-23", "2024-03-02"]),
        ("how much did I spend on travel in April > what was the most expensive one", ["2024-04-20"]),
        (
            "biggest purchase in March > what category was it > how much have I spent in that category overall?",
            [470],
        ),
        ("how much did I spend on groceries > which merchants?", ["MARLOW GROCER", "PENNY MARKET"]),
        ("average Penny Market bill", [50]),
        ("how much did I spend from March 9 to 16", [320]),
    ],
    "prices": [
        ("rank the tickers by 2023 return > and 2024?", [10, 40, -20]),
        ("2023 return of every ticker > which ones beat 20% > how did those do in 2024?", [10, -20]),
        ("ARV's worst day > volume that day? > and its best day", [62.5]),
        ("return of ARV in 2023 > swap ARV for BRL", [10]),
        ("return of BRL > limit it to 2024", [40]),
        ("beta of ARV to BRL > which had the higher return?", [54]),
        ("all time high of CVD > how far below that is it now?", [-20]),
        ("when did CVD peak > how far below that is it now, in percent", [-20]),
        ("highest close of CVD in 2024 > how far below that is it now?", None),
        ("how many up days did CVD have in 2024 > and down days", [2]),
        ("Which ticker suffered the deepest drawdown in 2024?", ["CVD"]),
        ("return of ARV in 2023 > their correlation", None),
        ("top 2 daily gains of ARV", [62.5, 100 * 10 / 130]),
        ("I own 200 shares of BRL, what are they worth?", [15400]),
    ],
    "stocks": [("biggest percentage gainer today > biggest loser?", ["Brill Inc"])],
    "matches": [
        ("matches in the Cup > who were the referees?", ["Lindqvist", "Marchetti"]),
        ("how many matches in each competition > list the Cup ones", ["Deal", "Rye"]),
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_conversation_readings(db, name):
    load(db, name, FILES[name])
    assert_readings(db, CASES[name])
