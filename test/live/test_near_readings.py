"""Questions that have a second, wrong reading close to the right one, on files with no definition."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from loading import load
from readings import assert_readings
from support import ask, define

DAYS = [date(2022, 12, 28) + timedelta(days=n) for n in range(12)]

FILES = {
    "fund_history": "Date,Ticker,NAV,Shares Outstanding,Assets Under Management\n"
    + "".join(f"{day},LRC,{20 + n}.5,{1000 + n},{(20.5 + n) * (1000 + n)}\n" for n, day in enumerate(DAYS)),
    "closes": "Date,ARV,BRL,SP500\n"
    + "".join(f"{day},{100 + 3 * n},{50 - n},{4000 + 10 * n}\n" for n, day in enumerate(DAYS)),
    "factor_returns": """name,date,ret
carry,2023-01-31,0.061
carry,2023-02-28,0.012
carry,2023-03-31,-0.020
carry,2023-04-30,0.004
momentum,2023-01-31,0.010
momentum,2023-02-28,0.080
momentum,2023-03-31,0.070
momentum,2023-04-30,-0.030
""",
    "etf_holdings": """Ticker,Name,Sector,Location,Asset Class,Weight (%),Shares,Market Value
ARV,Arven Corp,Information Technology,Japan,Equity,40.0,10,4100
BRL,Brill Inc,Information Technology,Canada,Equity,25.0,20,2500
TECH,Corvid Biotech Ltd,Industrials,Japan,Equity,20.0,30,2000
DNL,Dunlin Co,Energy,Japan,Equity,13.0,40,1400
EDR,Eider Plc,Energy,Canada,Equity,0.0,0,0
""",
    "members": """Symbol,Name,Industry,Sector,Market Cap,Revenue Growth,Weight
ARV,Arven Corp,Semiconductors,Technology,9000000000,0.31,0.597
BRL,Brill Inc,Semiconductor Equipment,Technology,4000000000,-0.04,0.2
CVD,Corvid Ltd,Railroads,Industrials,7000000000,-0.08,0.2
DNL,Dunlin Co,Airlines,Industrials,1000000000,0.22,0.003
""",
    "pension_holdings": """Name,Country,Market Value SEK,Market Value USD
SEK Mining Corp,Japan,1000,100
Brill Inc,Japan,30000,3000
Corvid Ltd,Chile,5000,500
""",
    "filing_13f": """Issuer Name,CUSIP,Value ($000),Shares
Arven Corp,037833100,1200,10000
Brill Inc,594918104,700,20000
Corvid Ltd,88160R101,90,3000
""",
    "filings": """Issuer,CUSIP,Value,Shares,Date
Arven Corp,037833100,600,60,2024-02-14
Arven Corp,037833100,500,50,2024-02-14
Brill Inc,594918104,900,90,2024-02-14
Corvid Ltd,88160R101,100,10,2024-02-14
Arven Corp,037833100,600,60,2024-05-15
Arven Corp,037833100,500,50,2024-05-15
Brill Inc,594918104,950,95,2024-05-15
Corvid Ltd,88160R101,100,10,2024-05-15
""",
    "renamed_holdings": """Date,Ticker,Company,Shares,Market Value
2024-03-31,ARV,Arven Corp,10,100
2024-03-31,BRL,Brill Inc,20,300
2024-03-31,CVD,Corvid Ltd,5,70
2024-06-30,ARV,Arven Group,10,110
2024-06-30,BRL,Brill Inc,20,320
2024-06-30,CVD,Corvid Ltd,6,90
2024-06-30,DNL,Dunlin Co,7,50
""",
    "world_holdings": """Ticker,Name,Weight (%),Shares,Market Value
1211,Arven Motors,50.0,10,500
700,Brill Inc,30.0,20,300
1211,Corvid Mining,15.0,30,150
DNL,Dunlin Co,5.0,40,50
""",
    "manager_holdings": """Fund,Issuer,Shares,Market Value
Larch,Arven Corp,10,100
Larch,Brill Inc,20,300
Willow,Arven Corp,5,50
Willow,Corvid Ltd,6,90
""",
    "acme": """Ticker,Name,Sector,Weight (%),Shares,Market Value
ARV,Arven Corp,Energy,50.0,10,500
CVD,Corvid Ltd,Utilities,30.0,20,300
BRL,Brill Inc,Energy,15.0,30,150
DNL,Dunlin Co,Utilities,5.0,40,50
""",
    "scheme_list": """Scheme Name,Category,Expense Ratio,AUM
Larch Gilt Fund,Gilt Mutual Funds,0.4,100
Yew Gilt Fund,Gilt Mutual Funds,0.5,200
Willow Government Securities Fund,Gilt Mutual Funds,0.3,300
Larch Growth Fund,Equity Mutual Funds,1.1,400
Yew Value Fund,Equity Mutual Funds,0.9,500
""",
    "payouts": """Date,Ticker,Type,Units,Price,Fee
2023-03-01,ARV,Dividend,10,0.50,0.10
2023-09-01,ARV,Dividend,10,0.50,0.10
2024-03-01,ARV,Dividend,10,0.60,0.10
2024-06-01,BRL,Dividend,4,6.00,0.20
""",
    "activity": """Trade Date,Symbol,Action,Description,Quantity,Price,Interest,Amount
2024-01-02,ARV,Buy,ARVEN CORP BOUGHT 10,10,12.00,0.00,-120.00
2024-01-09,BRL,Buy,BRILL INC BOUGHT 2,2,40.00,0.00,-80.00
2024-02-01,ARV,Dividend,ARVEN CORP DIVIDEND ON 10 SHARES,0,0,0.00,3.00
2024-02-29,,Credit Interest,INTEREST EARNED IN FEBRUARY,0,0,0.00,0.75
2024-03-04,ARV,Sell,ARVEN CORP SOLD 4,-4,15.00,0.00,60.00
""",
    "household": """Date,Description,Amount,Transaction Type,Category
2024-01-02,Larch Market,50.00,debit,Groceries
2024-01-05,Larch Market,10.00,credit,Groceries
2024-01-09,Yew Stores,25.00,debit,Groceries
2024-01-25,Payroll,900.00,credit,Salary
""",
    "statement": """Date,Description,Amount,Balance
2024-01-02,Payroll,900.00,900.00
2024-01-05,Transfer to Savings,-200.00,700.00
2024-01-09,Larch Market,-50.00,650.00
2024-01-19,Yew Stores,-25.00,625.00
""",
    "share_prices": "Date,Larch Fund,Yew Fund\n"
    + "".join(f"{day},{20 + n}.25,{0 if n < 4 else 6 + n}\n" for n, day in enumerate(DAYS)),
    "stock_quotes": "Date,Symbol,Sector,Close,Volume\n"
    + "".join(
        f"{day},{symbol},{sector},{price + n}.5,{price}\n"
        for n, day in enumerate(DAYS)
        for symbol, sector, price in [("ARV", "Energy", 10), ("BRL", "Energy", 20), ("CVD", "Utilities", 40)]
    ),
    "monthly_returns": "Date,Carry,Trend\n"
    + "".join(
        f"{date(2022 + n // 12, n % 12 + 1, 28)},{(-1) ** n * (n % 5 + 1)}.5%,{-99.99 if n < 2 else n % 4 - 2}%\n"
        for n in range(26)
    ),
    "look_through": """Product,Holding Name,Weight (%),Sector,Area
Larch World,Arven Corp,60,Energy,Japan
Larch World,Brill Inc,30,Utilities,France
Larch World,Corvid Ltd,10,Energy,Brazil
Yew Income,Arven Corp,20,Energy,Japan
Yew Income,Dunlin Co,45,Utilities,Japan
Yew Income,Eider Plc,35,Utilities,Canada
""",
    "cash_and_holdings": """Ticker,Name,Weight (%),Shares,Market Value
ARV,Arven Corp,50.0,10,500
BRL,Brill Inc,30.0,20,300
DNL,Dunlin Co,15.0,40,150
,Cash,5.0,,50
""",
    "fund_list": """Fund Name,Category,Age,Expense Ratio,AUM
Larch One,Value Fund,2,0.4,100
Yew Two,Value Fund,5,0.5,200
Willow Three,Growth Fund,4,0.3,900
Alder Four,Growth Fund,9,1.1,500
""",
    "fills": """Date,Symbol,Side,Quantity,Price,Fee,Exchange,Order Number
2024-01-02,ARV,Buy,10,12.00,3.00,XAMS,71
2024-01-02,ARV,Buy,5,12.00,3.00,XAMS,71
2024-01-12,BRL,Buy,2,40.00,5.00,XMAD,72
2024-03-04,ARV,Sell,4,15.00,1.00,XAMS,73
""",
    "scheme_weights": """Scheme Name,Instrument Name,Portfolio Percentage
Larch,Arven Corp,0.50
Larch,AT&T Inc,0.36
Larch,Corvid Ltd,0.04
Yew,Arven Corp,0.45
Yew,Dunlin Co,0.25
Yew,Eider Plc,0.15
""",
    "fund_sizes": "Scheme Name,Net Asset Value,NAV Per Unit,Date\n"
    + "".join(
        f"{name},{size + n},{10 + n}.5,{day}\n"
        for n, day in enumerate(DAYS)
        for name, size in [("Larch", 50_000_000), ("Yew", 70_000_000)]
    ),
    "account": """Date,Amount,Description
2024-01-01,-500.00,Opening Balance
2024-01-05,-200.00,Larch Market
2024-01-09,900.00,Payroll
2024-04-19,-25.00,Yew Stores
2024-04-22,-75.00,Larch Market
2025-01-12,-10.00,Yew Stores
2025-01-31,90.00,Closing Balance
""",
    "opened_ledger": """Date,Type,Symbol,Quantity,Price,Amount
2024-01-01,Opening Balance,ARV,100,10.00,0.00
2024-01-05,Buy,ARV,10,11.00,-110.00
2024-02-09,Sell,ARV,-30,12.00,360.00
""",
    "extract": """Fund,Security Name,ISIN,weight_pct
Larch,Arven Corp,US0378331005,0.45
Larch,Brill Inc,US5949181045,0.50
Larch,Corvid Ltd,US88160R1014,0.20
Yew,Arven Corp,US0378331005,6.5
Yew,Brill Inc,US5949181045,4.2
Yew,Corvid Ltd,US88160R1014,3.0
""",
    "clubs": """Club,County,Wins,Rank,Founded
Alder,Kent,3,1,1901
Birch,Essex,2,2,1920
Cedar,Essex,2,3,1888
Damson,Surrey,1,4,1950
""",
}

# The file, the question, and cells that must stand in the rows, one for each row; or None for no answer.
CASES: list[tuple[str, str, list[object] | None]] = [
    ("fund_history", "AUM now", [Decimal("31846.5")]),
    ("fund_history", "NAV for the last 3 trading days", [Decimal("29.5"), Decimal("30.5"), Decimal("31.5")]),
    ("closes", "best performer 2023", ["ARV"]),
    ("closes", "Which ones beat the S&P 500?", ["ARV"]),
    ("closes", "return of ARV", [33]),
    ("closes", "latest price, all names", [133, 39, 4110]),
    ("closes", "When did ARV first cross 110?", ["2023-01-01"]),
    ("closes", "BRL on 12/30", [48]),
    ("closes", "highest price that the BRL stock ever reached", [50]),
    ("factor_returns", "How many months did momentum return more than 5%?", [2]),
    ("etf_holdings", "How much of the fund is in Japanese tech stocks?", [40]),
    ("etf_holdings", "top 2 concentration", [65]),
    ("etf_holdings", "weight ex tech", [33]),
    ("etf_holdings", "Which Energy names do we hold?", ["Dunlin Co"]),
    ("etf_holdings", "How many biotechs?", None),
    ("etf_holdings", "Who has the biggest Arven position?", None),
    ("etf_holdings", "What percent of Arven does the fund own?", None),
    ("members", "Industrials market cap", [8_000_000_000]),
    ("members", "How many holdings have a weight under 50 bps?", [1]),
    ("members", "Which semiconductor company has the lowest market cap?", ["Arven Corp"]),
    ("members", "mkt cap above 5 billion with shrinking revenue", ["Corvid Ltd"]),
    ("pension_holdings", "Japan exposure in SEK", [31000]),
    ("pension_holdings", "How many positions are over $400?", [2]),
    ("filing_13f", "price per share of Arven", [120]),
    ("filing_13f", "Which stakes are worth more than $1 million?", ["Arven Corp"]),
    ("filings", "Which positions are worth more than 1000?", ["Arven Corp"]),
    ("filings", "What did they add to between the February and May 2024 filings?", ["Brill Inc"]),
    ("filings", "Brill shares over time", ["2024-02-14", "2024-05-15"]),
    ("renamed_holdings", "new positions in Q2 2024", ["DNL"]),
    ("world_holdings", "top 2 concentration", [80]),
    ("world_holdings", "How many holdings are larger than the average holding?", [2]),
    ("manager_holdings", "funds holding Arven but not Brill", ["Willow"]),
    ("closes", "Which has the lowest tracking error against SP500?", ["BRL"]),
    ("closes", "BRL prices from 1 to 2 January 2023", [46, 45]),
    ("closes", "Was BRL ever under 40?", [39]),
    ("closes", "Which names are more than 20% below their peak?", ["BRL"]),
    ("acme", "largest holding", ["Arven Corp"]),
    ("acme", "top holding in each sector", ["Arven Corp", "Corvid Ltd"]),
    ("acme", "How many of the top 2 holdings are Energy?", [1]),
    ("acme", "weight of everything but the top 2", [20]),
    ("acme", "portfolio weights", [50, 30, 15, 5]),
    ("acme", "market values for the sectors", [650, 350]),
    ("acme", "average of the sector totals of market value", [500]),
    (
        "acme",
        "Of the 2 holdings with the highest weight, which have fewer than 35 shares and more than 15 shares?",
        ["Corvid Ltd"],
    ),
    ("acme", "HHI by fund", None),
    ("scheme_weights", "Which holdings are over 40% in Larch?", ["Arven Corp"]),
    ("scheme_weights", "How much of Larch is in Arven Corp?", [0.5]),
    ("scheme_weights", "Which schemes hold AT&T?", ["Larch"]),
    ("fund_sizes", "AUM of Yew on 1 January 2023", [70_000_004]),
    ("account", "How much did I spend?", [310]),
    ("account", "total money in", [900]),
    ("account", "How much more did I spend in Q1 than in Q2?", [100]),
    ("closes", "On what percentage of days did ARV beat BRL?", [100]),
    ("monthly_returns", "latest monthly return of Carry", [Decimal("-1.5")]),
    ("manager_holdings", "average position size per fund", [200, 70]),
    ("fills", "How much did I make or lose on ARV?", [12]),
    ("account", "amount of the opening balance", None),
    ("opened_ledger", "How many shares of ARV do I hold?", [80]),
    ("extract", "Which holdings of Yew have a weight above 5%?", ["Arven Corp"]),
    ("fills", "Of the 2 largest trades by quantity, which were sells?", None),
    ("fills", "How many of the 2 largest trades by quantity were sells?", None),
    ("closes", "Is BRL up or down in 2023?", [100 * (39 / 47 - 1)]),
    ("cash_and_holdings", "total weight outside the top 2", [20]),
    ("manager_holdings", "holdings per fund count", [2, 2]),
    ("manager_holdings", "issuers held by only one fund", ["Brill Inc", "Corvid Ltd"]),
    ("look_through", "Which fund has the most exposure to Energy?", ["Larch World"]),
    ("look_through", "How many Japanese holdings does Yew Income have?", [2]),
    ("share_prices", "lowest Yew Fund NAV", [10]),
    ("share_prices", "Yew Fund return since inception", [70]),
    ("share_prices", "number of days in 2022 on which Larch Fund rose", [3]),
    ("stock_quotes", "Which stocks are there?", ["ARV", "BRL", "CVD"]),
    ("stock_quotes", "total volume across all symbols in 2022", [280]),
    ("stock_quotes", "total close across all symbols", None),
    ("stock_quotes", "difference between the BRL and ARV close on 1 January 2023", [10]),
    ("stock_quotes", "difference between the highest and lowest close of ARV", [11]),
    ("stock_quotes", "first and last date for each symbol", ["2022-12-28", "2023-01-08", "CVD"]),
    ("monthly_returns", "lowest return of Trend", [-2]),
    ("monthly_returns", "worst day for Carry", None),
    ("fund_list", "funds between 3 and 6 years old", ["Yew Two", "Willow Three"]),
    ("fund_list", "biggest value fund", ["Yew Two"]),
    ("fund_list", "Which growth funds are bigger than the average growth fund?", ["Willow Three"]),
    ("fund_list", "funds with expense ratio above 0.35 and less than 300 AUM", ["Larch One", "Yew Two"]),
    ("fills", "Did I pay more in fees on XAMS or on XMAD?", ["XAMS"]),
    ("fills", "How much ARV did I buy?", [15]),
    ("fills", "days between the first and last buy", [10]),
    ("acme", "How many holdings are above the average weight?", [2]),
    ("acme", "rank of Brill by market value within Energy", [2]),
    ("manager_holdings", "total Arven shares across funds", [15]),
    ("manager_holdings", "funds with more than 1 holding above 80 in market value", ["Larch"]),
    ("closes", "Which names never closed above 100?", ["BRL"]),
    ("closes", "How many months did BRL rise?", [0]),
    ("closes", "ARV return from the end of 2022 to the end of January 2023", [100 * (133 / 109 - 1)]),
    ("statement", "first date the balance fell below 700", ["2024-01-09"]),
    ("statement", "debits above the average", [-200]),
    ("statement", "Which months had no credits?", None),
    ("activity", "symbols with at least 2 buys", []),
    ("filing_13f", "How many holdings have a value over 1,000?", [1]),
    ("scheme_list", "How many Gilt funds are there?", [3]),
    ("payouts", "dividends by ticker", [16, 24]),
    ("payouts", "What share of my dividends came from BRL?", [60]),
    ("payouts", "percent change in dividend income from 2023 to 2024", [200]),
    ("activity", "How much interest did I earn?", [Decimal("0.75")]),
    ("activity", "number of transactions by type", ["Buy", "Dividend", "Credit Interest", "Sell"]),
    ("activity", "How much did I spend buying stocks altogether?", [200]),
    ("household", "groceries total", [65]),
    ("statement", "What did we hold in the account on 12 January 2024?", [650]),
    ("statement", "balance of Savings", None),
    ("clubs", "Which county had the most number of wins?", ["Essex"]),
    ("clubs", "club with the best rank", ["Alder"]),
    ("clubs", "club with the highest rank", None),
    ("clubs", "the county in which there are the most clubs", ["Essex"]),
]


@pytest.mark.parametrize("name", FILES)
def test_the_right_reading_is_taken(db, name):
    load(db, name, FILES[name])
    assert_readings(db, [case[1:] for case in CASES if case[0] == name])


def test_a_statement_with_no_header_is_a_ledger(db):
    lines = [
        f'"01/{day}/2024","{amount}","*","{text}"\n'
        for day, amount, text in [
            (13, "900.00", "PAYROLL DEPOSIT"),
            (15, "-40.25", "LARCH MARKET 12"),
            (18, "-19.75", "YEW STORES 7"),
            (22, "-10.00", "LARCH MARKET 31"),
        ]
    ]
    load(db, "checking", "".join(lines), header_line=0)
    assert ask(db, "total money in").value == 900
    assert ask(db, "How much did I spend at Larch Market?").value == Decimal("50.25")


def test_an_owner_says_what_stands_for_no_figure(db):
    load(db, "share_prices", FILES["share_prices"])
    define(db, "share_prices", fields={"price": {"missing": False}, "larch_fund": {"missing": 20.25}})
    assert ask(db, "lowest price of Yew Fund").value == 0
    assert ask(db, "lowest price of Larch Fund").value == Decimal("21.25")


@pytest.mark.parametrize(
    ("name", "first", "then", "wanted"),
    [
        ("fills", "How many ARV trades are there?", "When was the last one?", "2024-03-04"),
        ("manager_holdings", "Larch's largest holding", "and its smallest", "Arven Corp"),
        ("fund_list", "average expense ratio", "break it down by age", 9),
    ],
)
def test_a_follow_up_keeps_what_it_does_not_change(db, name, first, then, wanted):
    load(db, name, FILES[name])
    ask(db, first)
    assert wanted in [cell for row in ask(db, then).rows for cell in row.values()]


@pytest.mark.parametrize("kind", ["int", "real", "numeric"])
def test_a_placeholder_is_no_figure_in_any_type_of_number(db, kind):
    db.execute(
        f"CREATE TABLE gauges (depth {kind}); INSERT INTO gauges VALUES (4), (7); SELECT fundqa.register('gauges')"
    )
    if kind != "int":
        db.execute("INSERT INTO gauges VALUES (-99.99)")
    define(db, "gauges", fields={"depth": {"missing": -99.99}})
    assert ask(db, "lowest depth").value == 4


MORE_FILES = {
    "statement": """Date,Description,Amount,Balance
2023-12-28,Payroll Alder Ltd,2000.00,2500.00
2023-12-30,Corvid Energy,-100.00,2400.00
2024-01-04,Card payment Dunlin Books,-30.00,2370.00
2024-01-09,Corvid Energy,-120.00,2250.00
2024-01-20,Mortgage interest,-400.00,1850.00
""",
    "accounts_by_year": """Year,Company,Revenue,Net Income
2020,ARV,200,-20
2021,ARV,250,-10
2022,ARV,400,30
2020,BRL,1000,90
2021,BRL,1100,95
2022,BRL,1320,70
""",
    "coins": "Date,BTC-USD,ETH-USD\n"
    + "".join(
        f"{day},{100 + n},{eth}\n"
        for n, (day, eth) in enumerate(zip(DAYS, [90, 60, 55, 52, 50, 45] * 2, strict=True))
    ),
    "unit_prices": "date,fund,nav\n"
    + "".join(
        f"{day},Larch,{0 if n == 4 else 20 + n / 10}\n{day},Maple,{31 - n / 5}\n"
        for n, day in enumerate(DAYS)
    ),
}


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        (
            "statement",
            [
                ("change in balance since the end of 2023", [-550]),
                ("total paid to Corvid Energy > how many payments was that?", [2]),
                ("What is the interest rate on my mortgage?", None),
                ("How many transactions with Corvid Energy? > total?", [-220]),
            ],
        ),
        (
            "accounts_by_year",
            [
                ("ARV revenue growth in 2022", [60]),
                ("ARV net income growth in 2021", [50]),
                ("change in BRL revenue from 2020 to 2022", [320]),
                ("Which company grew revenue fastest in 2022?", ["ARV"]),
                ("BRL net income in 2022 > and the year before?", [95]),
            ],
        ),
        (
            "coins",
            [
                ("latest price of ether", [45]),
                ("What day did ETH bottom in 2022?", ["2022-12-31"]),
                ("How much is invested in BTC?", None),
                ("trading days per year", None),
            ],
        ),
        (
            "unit_prices",
            [
                # The 0 is taken for no figure, so "there are none" would be false.
                ("rows where the NAV is 0", None),
                ("funds whose latest NAV is above 30", []),
            ],
        ),
    ],
)
def test_more_near_readings(db, name, cases):
    load(db, name, MORE_FILES[name])
    assert_readings(db, cases)


def test_an_order_may_name_its_figure_last(db):
    load(db, "coins", MORE_FILES["coins"])
    # By return, ETH would be last in both.
    assert ask(db, "Rank the coins from most to least volatile").rows[0]["name"].startswith("ETH")
    assert ask(db, "Rank the coins from least to most volatile").rows[0]["name"].startswith("BTC")
