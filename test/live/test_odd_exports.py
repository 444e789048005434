"""Files that one stray cell, header or status would cause to be misread as a whole."""

import math
import statistics
from datetime import date, timedelta
from random import Random

import pytest

from loading import load
from support import scalar

DAYS = [date(2023, 1, 1) + timedelta(days=at) for at in range(150)]


def walk(seed: int) -> list[float]:
    random = Random(seed)
    prices = [100.0]
    while len(prices) < len(DAYS):
        prices.append(round(prices[-1] * (1 + random.gauss(0, 0.02)), 2))
    return prices


def bars() -> list[str]:
    return [f"{day},{p},{p + 1:.2f},{p - 1:.2f},{p},1000" for day, p in zip(DAYS, walk(1), strict=True)]


def lines(*rows: str) -> str:
    return "\n".join([*rows, ""])


def value(db, question: str) -> float | None:
    found = scalar(db, "SELECT value FROM ask(%s, NULL)", question)
    return None if found is None else float(found)


def sentence(db, question: str) -> str:
    return str(scalar(db, "SELECT answer FROM ask(%s, NULL)", question))


def described(db, name: str):
    return scalar(db, "SELECT fundqa.describe(%s)", name)


def test_a_live_quote_above_the_days_is_left_out(db):
    load(db, "zqx_prices", lines("date,open,high,low,close,volume", "15:45,1,2,1,2,7", *reversed(bars())))
    assert scalar(db, "SELECT count(*) FROM zqx_prices") == len(DAYS)
    assert value(db, "latest close of ZQX") == walk(1)[-1]


def test_one_odd_cell_in_a_hundred_does_not_make_a_column_text(db):
    rows = [f"{day},Arven,2" for day in DAYS]
    load(db, "log", lines("Date,Item,Quantity", *rows, "Pending,Brill,1", "2023-07-01,Brill,3S"))
    assert db.execute("SELECT count(date), sum(quantity) FROM log").fetchone() == (151, 304)


def test_six_digits_are_a_month_only_where_the_header_allows(db):
    random = Random(2)
    months = [f"{year}{month:02}" for year in (2021, 2022) for month in range(1, 13)]
    rows = [",".join([month, *(f"{random.gauss(0, 3):.2f}" for _ in range(3))]) for month in months]
    load(db, "factors", lines(",QMJ,BAB,UMD", *rows))
    assert value(db, "BAB in March 2021") == pytest.approx(float(rows[2].split(",")[2]))
    load(db, "batches", lines("Batch,A,B,C", *rows))
    assert scalar(db, "SELECT min(batch) FROM batches") == 202101


def test_headers_that_all_name_one_ticker(db):
    load(db, "download", lines("date,open_zqx,high_zqx,low_zqx,close_zqx,volume_zqx", *bars()))
    assert value(db, "highest close of ZQX") == max(walk(1))


def test_the_last_of_two_rows_for_a_day_counts(db):
    rows = [
        f"{coin},{day},{price}"
        for seed, coin in enumerate(["bitcoin", "solana"])
        for day, price in [*zip(DAYS, walk(seed), strict=True), (DAYS[-1], 90)]
    ]
    load(db, "coin_prices", lines("coin,date,price", *rows))
    prices = [*walk(1)[:-1], 90]
    returns = [now / then - 1 for then, now in zip(prices, prices[1:], strict=False)]
    assert value(db, "volatility of SOL") == pytest.approx(100 * statistics.stdev(returns) * math.sqrt(365))


def test_codes_of_yields(db):
    rows = [f"{day},{a / 25:.2f},{b / 25:.2f}" for day, a, b in zip(DAYS, walk(3), walk(4), strict=True)]
    load(db, "download", lines("observation_date,DGS2,DGS10", *rows))
    assert value(db, "latest 10-year yield") == float(rows[-1].split(",")[2])


def test_orders_count_as_far_as_they_were_filled(db):
    load(
        db,
        "my_orders",
        """Symbol,Side,Status,Filled,Total Qty,Price,Avg Price,Placed Time
ARV,Buy,Filled,10,10,@21.00,20.00,2024-03-01 10:00
ARV,Buy,Cancelled,0,50,@15.00,,2024-03-02 10:00
ARV,Buy,Cancelled,5,40,@22.00,22.00,2024-03-03 10:00
ARV,Sell,Filled,12,12,@25.00,25.00,2024-03-04 10:00
BRL,Short,Filled,7,7,@9.00,9.00,2024-03-05 10:00
""",
    )
    assert value(db, "ARV shares bought") == 15
    assert value(db, "position in BRL") == -7
    assert value(db, "realised gain on ARV") == 10 * 5 + 2 * 3
    assert value(db, "how many orders were cancelled") == 2


def test_a_status_alone_rules_an_order_out(db):
    load(
        db,
        "my_orders",
        """Date,Company,Side,Status,Quantity,Price
2024-03-01,Arven Corp,BUY,Executed,10,20
2024-03-02,Arven Corp,BUY,Rejected,50,15
2024-03-04,Arven Corp,SELL,Executed,4,25
""",
    )
    assert value(db, "position in Arven Corp") == 6
    assert value(db, "traded value") == 300
    assert value(db, "realised gain") == 20


def test_units_with_no_amount_void_only_the_gain_on_their_security(db):
    rows = """Date,Action,Symbol,Quantity,Price,Amount
2024-01-02,Buy,ARV,10,20,-200
2024-01-03,Buy,BRL,10,5,-50
2024-02-01,Stock Split,BRL,10,,
2024-03-01,Sell,ARV,10,23,230
"""
    load(db, "activity", rows)
    assert value(db, "total realised gain") == 30
    db.execute("INSERT INTO activity VALUES (9, '2024-04-01', 'Sell', 'BRL', 5, 3, 15)")
    assert value(db, "total realised gain") is None


def test_a_stored_result_is_the_realised_gain(db):
    load(
        db,
        "activity",
        """Action,Time,Ticker,No. of shares,Price / share,Result (EUR),Total (EUR)
Market buy,2024-01-02,ARV,10,20,,180
Market sell,2024-02-02,ARV,10,23,27.5,210
""",
    )
    assert value(db, "total realised gain") == 27.5


def test_options_under_one_ticker_have_no_position(db):
    load(
        db,
        "activity",
        """Date,Instrument,Description,Trans Code,Quantity,Price,Amount
2024-01-02,ARV,ARV Call $20,BTO,2,1.00,-200
2024-01-03,ARV,ARV Put $15,STC,1,3.00,300
2024-01-04,ARV,Arven Corp,Buy,100,18.00,-1800
2024-01-05,,ACH Deposit,ACH,,,250
""",
    )
    assert value(db, "largest deposit") == 250
    assert value(db, "position in ARV") is None
    assert value(db, "realised gain on ARV") is None


def test_positions_by_trade_day_are_no_trades(db):
    rows = [f"{day},{name},10" for day in DAYS[:5] for name in ("ARV", "BRL")]
    load(db, "book", lines("trade_day,ticker,quantity", *rows))
    assert value(db, "quantity of ARV") == 10


def test_a_type_keeps_its_own_word(db):
    load(
        db,
        "expenses",
        """Date,Description,Kind,Amount,Balance
2024-01-02,Grant,GIFT,500,500
2024-01-03,Printer,EXPENSE,-80,420
2024-01-04,Host,LEVY,-5,415
2024-01-05,Paper,EXPENSE,-20,395
""",
    )
    assert value(db, "how much did I spend") == 105
    assert sentence(db, "how much did I spend").startswith("The total amount spent over all dates")
    db.execute("SELECT fundqa.unregister('expenses'); ALTER TABLE expenses RENAME TO books")
    db.execute("SELECT fundqa.register('books')")
    assert value(db, "how many expenses") == 2


def test_revenue_is_price_times_quantity_unless_something_changes_it(db):
    rows = ["2024-01-02,Mug,2,7.50", "2024-01-03,Cap,1,12.00"]
    load(db, "shop", lines("Sale Date,Item,Quantity,Price", *rows))
    assert value(db, "total revenue") == 27
    load(db, "stall", lines("Sale Date,Item,Quantity,Price,Discount", *(row + ",0.1" for row in rows)))
    assert "revenue" not in described(db, "stall")["fields"]


def test_names_are_parted_only_between_words(db):
    db.execute("CREATE TABLE images (image_id int, image_url text, image_alt_text text)")
    db.execute("SELECT fundqa.register('images')")
    assert described(db, "images")["label"] == "images"
    load(db, "pledges", "donorNickname,amount\nAsh,5\n")
    assert "donor nickname" in str(described(db, "pledges")["fields"]["donornickname"])
