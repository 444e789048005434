"""Questions on financial reports, without an LLM. The reports are made up."""

import secrets

import pytest

from support import SORRY, ask, ask_in, assert_proof, define, load_report

REFUSED = "refused"
CLARIFY = "clarify"

PERFORMANCE = [
    ["", "12/31/04", "12/31/05", "12/31/08", "12/31/09"],
    ["United Parcel Service Inc.", "$100.00", "$89.49", "$70.48", "$75.95"],
    ["S&P 500 Index", "$100.00", "$104.91", "$80.74", "$102.11"],
    ["Dow Jones Transportation Average", "$100.00", "$111.65", "$97.72", "$115.88"],
]

INCOME = [
    ["(in millions, except per share)", "2009", "2008", "2007"],
    ["Net sales", "$1,250", "$1,000", "$800"],
    ["Cost of sales", "(700)", "(600)", "(500)"],
    ["Research and development", "120", "100", "80"],
    ["Restructuring", "26", "—", "0"],
    ["Operating profit", "200", "160", "100"],
    ["Operating profit margin", "16.0%", "16.0%", "12.5%"],
    ["Interest income", "12", "10", "9"],
    ["Interest expense", "(26)", "(20)", "(15)"],
    ["Amort. of intangibles", "7", "6", "5"],
    ["Net income per share", "$2.50", "$2.00", "$1.25"],
]

LEASES = [
    ["In thousands", "Operating leases", "Capital leases", "Total"],
    ["2011", "$400", "$100", "$500"],
    ["2012", "300", "60", "360"],
    ["2013", "200", "40", "240"],
    ["Thereafter", "700", "200", "900"],
    ["Total minimum payments", "$1,600", "$400", "$2,000"],
]
LEASES_TEXT = "Future minimum lease payments at December 31, 2010 are as follows:\n\nRent was $95 in 2010."

OBLIGATIONS = [
    ["$ millions", "Total", "Less than 1 year", "1-3 years", "More than 5 years"],
    ["Long-term debt", "600", "50", "150", "400"],
    ["Purchase obligations", "400", "250", "100", "50"],
    ["Total contractual obligations", "1,000", "300", "250", "450"],
]

RESERVE = [
    ["Balance at December 31, 2007", "$50"],
    ["Additions to the warranty reserve", "30"],
    ["Payments", "(20)"],
    ["Balance at December 31, 2008", "60"],
    ["Additions to the warranty reserve", "45"],
    ["Payments", "(15)"],
    ["Balance at December 31, 2009", "$90"],
]
RESERVE_TEXT = "The warranty reserve changed as follows (in millions):"

QUARTERS = [
    ["", "2012", "", "2011", ""],
    ["Quarter", "High", "Low", "High", "Low"],
    ["First", "$30", "$20", "$25", "$15"],
    ["Second", "$36", "$28", "$27", "$21"],
]
QUARTERS_TEXT = "The following table shows the sale price of our common stock."


def converse(db, *conversations):
    """Each conversation is a list of questions, each with the figure, status or first word that it expects."""
    misses = []
    for turns in conversations:
        conversation = secrets.token_hex(8)
        for question, expected in turns:
            answer = ask_in(db, question, conversation)
            if expected in (REFUSED, CLARIFY):
                right = answer.status == expected
            elif isinstance(expected, str):
                right = answer.answer.startswith(expected)
            else:
                right = answer.value is not None and float(answer.value) == pytest.approx(expected, abs=1e-4)
            if not right:
                misses.append(f"{question} wants {expected}: {answer.reason or answer.answer}")
    assert not misses, "\n".join(misses)


def test_a_conversation_in_steps_with_its_proof(db):
    load_report(db, "performance", PERFORMANCE)
    change = ask(db, "What was the change in UPS's performance from 2004 to 2009?")
    assert str(change.value) == "-24.05"
    assert change.intent == "calculate"

    ratio = ask(db, "What is that divided by 100?")
    program = ratio.provenance["program"]
    assert program["steps"] == "subtract(75.95, 100), divide(#0, 100)"
    assert [operand["cell"] for operand in program["operands"]] == [
        {"row": 2, "column": 5},
        {"row": 2, "column": 2},
    ]
    assert "United Parcel Service Inc., 12/31/09" in program["operands"][0]["source"]
    assert ratio.provenance["rows_used"] == 2
    assert_proof(db, ratio)


def test_a_table_that_starts_at_100(db):
    load_report(db, "performance", PERFORMANCE)
    converse(
        db,
        [
            ("What was the change in UPS's performance from 2004 to 2009?", -24.05),
            ("What is that change as a percentage of 2004?", -24.05),
            ("What was the S&P 500 in 2009?", 102.11),
            ("What was its change?", 2.11),
            ("And that as a percentage?", 2.11),
            ("What is the difference between the two percentages?", -26.16),
        ],
        [
            ("what was the fluctuation of the performance price of the ups from 2004 to 2009?", -24.05),
            ("and how much does this fluctuation represent in relation to that price in 2004?", -0.2405),
            ("and from this year to 2009, what was the fluctuation for the s&p 500 index?", 2.11),
            ("what is this fluctuation as a percentage of the 2004 price of that stock?", 2.11),
            ("what is, then, the difference between the ups percentage and this s&p 500 index one?", -26.16),
        ],
        [
            ("What is the value of an investment in the Dow Jones in 2009?", 115.88),
            ("What about the initial investment?", 100),
            ("What is the net change?", 15.88),
            ("What ROI does this represent?", 15.88),
            ("And for UPS?", -24.05),
            ("What is the difference between the returns?", 39.93),
        ],
        [
            ("What is the S&P 500 in 2005 less an initial $100 investment?", 4.91),
            ("What is the percent change?", 4.91),
        ],
        [("What was the cumulative total return of the S&P 500 for the five year period ended 2009?", 2.11)],
        [("What was the rate of return of UPS in 2008?", -29.52)],
        [("What was the change in the DJ Transportation Average since 2005?", 4.23)],
        [("Did UPS outperform the S&P 500 in 2009?", "No")],
        [("What was the S&P 400 in 2009?", REFUSED)],
        [("What was UPS on 6/30/09?", REFUSED)],
    )


def test_look_ups(db):
    load_report(db, "income", INCOME)
    define(db, "income", names={"row_label": {"turnover": ["Net sales"]}})
    for question, value, unit in [
        ("What were net sales in 2009?", 1250, "$ millions"),
        ("Revenue for FY08", 1000, "$ millions"),
        ("turnover in 2007", 800, "$ millions"),
        ("What was R&D in 2008?", 100, "millions"),
        ("What was the amortization of intangibles in 2009?", 7, "millions"),
        ("What was interest expense in 2009?", -26, "millions"),
        ("What was the operating profit in 2007?", 100, "millions"),
        ("What was the operating margin in 2007?", 12.5, "%"),
        ("What was net income per share in 2009?", 2.5, "$"),
        ("What were net sales in 2009, in billions?", 1.25, "$ billions"),
    ]:
        answer = ask_in(db, question, None)
        assert (answer.value, answer.unit) == (value, unit), question

    mended = ask_in(db, "What was restructring in 2009?", None)
    assert mended.value == 26
    assert "restructring" in mended.provenance["assumptions"][0]


def test_what_the_table_lacks_is_refused(db):
    load_report(
        db, "income", INCOME, "Results were as follows:\n\nSales in Europe were $300 million in 2009."
    )
    for question in [
        "What were net sales in 2005?",
        "What was restructuring in 2008?",  # a dash
        "What were net sales in Europe in 2009?",  # only the text has it
        "What were net sales in 2009 in EUR?",
        "What were net sales in March 2009?",
        "What were net sales in the first quarter of 2009?",
        "What were gross sales in 2009?",
        "What was net income in 2009?",  # only per share
        "What was the stock price in 2009?",
        "What were net sales excluding acquisitions in 2009?",
        "What is that divided by 2?",
        "What is the difference?",
        "What is 2 plus 2?",
    ]:
        assert ask_in(db, question, None).answer == SORRY, question
    converse(
        db,
        # Nothing builds on a turn that gave no figure.
        [
            ("What were net sales in 2009?", 1250),
            ("What were dividends in 2009?", REFUSED),
            ("And in 2008?", REFUSED),
            ("What is that times 2?", REFUSED),
        ],
        [("What were net sales in 2009?", 1250), ("What was the stock price in 2008?", REFUSED)],
        [("What were net sales in 2009?", 1250), ("What is that plus 10%?", REFUSED)],
        [
            ("What were net sales in 2009?", 1250),
            ("What is that less 100 divided by 2?", CLARIFY),
            ("the first one", 575),
        ],
        [("What is net sales plus the operating margin in 2009?", REFUSED)],
        [("What is the operating margin as a percentage of net sales in 2009?", REFUSED)],
        [("What is net sales less R&D in 2009?", 1130), ("And restructuring?", REFUSED)],
    )


def test_dividing_by_zero_is_refused(db):
    load_report(db, "income", INCOME)
    for question in [
        "What is net sales in 2009 divided by 0?",
        "Percent change in restructuring from 2007 to 2009",
    ]:
        answer = ask_in(db, question, None)
        assert answer.answer == SORRY
        assert "zero" in answer.reason


def test_a_tie_is_a_question_back(db):
    load_report(db, "income", INCOME)
    asked = ask(db, "What was the interest in 2009?")
    assert (asked.status, asked.suggestions) == (CLARIFY, ["Interest income", "Interest expense"])
    converse(
        db,
        [("What was the interest in 2009?", CLARIFY), ("Interest expense", -26), ("And in 2008?", -20)],
        [("What was the change in interest from 2008 to 2009?", CLARIFY), ("the first one", 2)],
        [("What were net sales?", CLARIFY), ("2008", 1000)],
        [("What was the interest in 2009?", CLARIFY), ("What were net sales in 2007?", 800)],
        [
            ("What were net sales in 2009?", 1250),
            ("What is that divided by the interest in 2008?", CLARIFY),
            ("income", 125),
        ],
    )


def test_programs(db):
    load_report(db, "income", INCOME)
    converse(
        db,
        [
            ("What were net sales in 2009?", 1250),
            ("And in 2008?", 1000),
            ("What is the net change?", 250),
            ("What was the 2008 value?", 1000),
            ("What is the net change over the 2008 value?", 0.25),
            ("What is that times 100?", 25),
            ("And for operating profit?", 25),
        ],
        [
            ("What was operating profit in 2007?", 100),
            ("And in the following year?", 160),
            ("By how much did it change over the year?", 60),
            ("What is this change as a portion of the 2007 total?", 0.6),
            ("And in percentage?", 60),
        ],
        [
            ("What was operating profit in 2009?", 200),
            ("What about 2008?", 160),
            ("What is the sum of those two years?", 360),
            ("Including 2007, what then becomes that total?", 460),
            ("And what is the average between the three years?", 153.3333),
        ],
        [
            ("What was the total of R&D in 2008 and 2009?", 220),
            ("And the value for 2007?", 80),
            ("And the total for all three years?", 300),
            ("So what was the average during this time?", 100),
            ("And converted to thousands?", 100_000),
        ],
        [
            ("What was the difference in net sales between 2007 and 2008?", 200),
            ("And the specific value for 2007 again?", 800),
            ("So what was the growth rate during this time?", 25),
            ("And from 2008 to 2009?", 25),
        ],
        [
            ("What is the ratio of net sales in 2009 to 2008?", 1.25),
            ("What is that less 1?", 0.25),
            ("Multiply that by 100", 25),
        ],
        [
            ("In 2009, what was the ratio of operating profit to net sales?", 0.16),
            ("And in 2007?", 0.125),
            ("What is the difference?", 0.035),
        ],
        [
            ("What was interest expense in 2009?", -26),
            ("Negate that", 26),
            ("What is that squared?", 676),
            ("Add 24 to that", 700),
            ("What is 10% of that?", 70),
        ],
        [("What is (net sales in 2009 - net sales in 2007) / (2 * 3)?", 75)],
        [("What is (net sales in 2009 divided by net sales in 2007) to the power of 0.5?", 1.25)],
        [("What is net sales in 2009 plus 2 billion?", 3250)],
        [("What is net sales times the operating margin in 2009?", 200)],
        [("What was the average of net sales from 2007 to 2009?", 1016.6667)],
        [("What was the highest operating profit?", 200), ("And the lowest net sales?", 800)],
        [("What percentage of net sales was research and development in 2008?", 10)],
        [("Operating profit was what percent of net sales in 2009?", 16)],
        [("By what percentage did net sales increase in 2009?", 25)],
        [("What was the decline in interest expense from 2008 to 2009?", 6)],
        [("How much higher was operating profit in 2009 than in 2007?", 100)],
        [("Was operating profit in 2009 greater than in 2008?", "Yes")],
    )


def test_totals_and_years_that_run_down(db):
    load_report(db, "leases", LEASES, LEASES_TEXT)
    converse(
        db,
        [
            ("What are the operating lease payments due in 2012?", 300),
            ("And the total?", 1600),
            ("What portion does this represent?", 0.1875),
        ],
        [("As of December 31, 2010, what were the total minimum lease payments?", 2000)],
        [("What percentage of total minimum lease payments is due in 2011?", 25), ("And in 2012?", 18)],
        [("What portion of capital leases is due thereafter?", 0.5)],
        [("In 2011, what percent of the total are capital leases?", 20)],
        [("What is the sum of operating and capital leases in 2013?", 240)],
        [("What were the lease payments in 2010?", REFUSED)],
    )


def test_labels_with_words_of_arithmetic(db):
    load_report(db, "obligations", OBLIGATIONS)
    converse(
        db,
        [
            ("How much long-term debt is due in less than one year?", 50),
            ("And in 1-3 years?", 150),
            ("What is the total of the two?", 200),
            ("What portion of total long-term debt is that?", 1 / 3),
        ],
        [("What percentage of total contractual obligations are purchase obligations?", 40)],
        [("What percent of long-term debt is due in more than 5 years?", 66.6667)],
        [("What are total contractual obligations less long-term debt?", 400)],
    )


def test_balances_and_their_movements(db):
    load_report(db, "reserve", RESERVE, RESERVE_TEXT)
    converse(
        db,
        [
            ("What was the warranty reserve in 2009?", 90),
            ("And in 2008?", 60),
            ("What is the percent change?", 50),
        ],
        [("What were the additions in 2009?", 45), ("And in 2008?", 30), ("And in 2007?", REFUSED)],
        [("What was the net change in the warranty reserve during 2008?", 10)],
    )


def test_headings_over_two_rows(db):
    load_report(db, "prices", QUARTERS, QUARTERS_TEXT)
    converse(
        db,
        [
            ("What was the high price in the first quarter of 2012?", 30),
            ("And the low?", 20),
            ("What is the average price?", 25),
        ],
        [("What was the change in the high price from Q1 to Q2 of 2011?", 2)],
        [("What is the average of the high and low price for the second quarter of 2011?", 24)],
    )


def test_reports_never_mix(demo):
    load_report(demo, "acme", INCOME)
    load_report(demo, "zenith", [["", "2009", "2008"], ["Net sales", "70", "50"], ["Backlog", "9", "8"]])
    load_report(demo, "performance", PERFORMANCE)
    converse(
        demo,
        [
            ("What were net sales in 2009?", CLARIFY),
            ("zenith", 70),
            ("And in 2008?", 50),
            ("The change?", 20),
        ],
        [
            ("What were Acme's net sales in 2009?", 1250),
            ("And for Zenith?", 70),
            ("What is the difference?", REFUSED),
        ],
        [("What was the backlog in 2009?", 9), ("What is that divided by R&D in 2009?", REFUSED)],
        [("What was the backlog of acme in 2009?", REFUSED)],
        [("What is acme net sales in 2009 less zenith net sales in 2009?", REFUSED)],
        [("What was the change in UPS's performance from 2004 to 2009?", -24.05)],
    )
    assert "zenith" in ask_in(demo, "What was the backlog in 2009?", None).provenance["assumptions"][0]
    demo.execute("SET fundqa.datasets = 'zenith'")
    assert ask_in(demo, "What were net sales in 2009?", None).value == 70


def test_a_report_is_read_with_the_callers_rights(db, new_role, connect):
    load_report(db, "income", INCOME)
    role = new_role()
    reader = connect(db, user=role)
    question = "What was the interest in 2009?"
    for grant in ["SELECT (id, row_label)", "SELECT (value)"]:
        assert ask_in(reader, question, None).answer == SORRY
        db.execute(f"GRANT {grant} ON income TO {role}")
    assert ask_in(reader, question, None).answer == SORRY
    db.execute(f"GRANT SELECT ON income TO {role}")
    assert ask_in(reader, question, None).status == CLARIFY

    db.execute("UPDATE income SET value = 1300 WHERE row_label = 'Net sales' AND period = '2009'")
    assert ask_in(reader, "Net sales in 2009", None).value == 1300


def test_programs_on_ordinary_datasets(demo):
    def figure(question):
        return float(ask_in(demo, question, None).value)

    alder, birchwood = figure("Alder's P&L"), figure("Birchwood's P&L")
    earlier, later = figure("Total revenue in 2022"), figure("Total revenue in 2023")
    converse(
        demo,
        [
            ("Alder's P&L", alder),
            ("and Birchwood's?", birchwood),
            ("what is the difference?", alder - birchwood),
            ("and in millions?", (alder - birchwood) / 1e6),
        ],
        [
            ("Alder's P&L", alder),
            ("and Birchwood's?", birchwood),
            ("what is the sum of the two?", alder + birchwood),
            ("divide that by 2", (alder + birchwood) / 2),
            ("divide that by 0", REFUSED),
        ],
        [("Alder's P&L", alder), ("and Birchwood's?", birchwood), ("what is the ratio?", alder / birchwood)],
        [
            ("Alder's P&L", alder),
            ("and Birchwood's?", birchwood),
            ("what is the difference in EUR?", REFUSED),
        ],
        [
            ("Total revenue in 2022", earlier),
            ("and in 2023?", later),
            ("what is the change?", later - earlier),
            ("and as a percentage?", 100 * (later - earlier) / earlier),
        ],
    )
    ask(demo, "Alder's P&L")
    ask(demo, "and Birchwood's?")
    difference = ask(demo, "what is the difference?")
    assert difference.provenance["program"]["steps"].startswith("subtract(")
    assert "Birchwood" in difference.provenance["program"]["operands"][1]["source"]
    assert_proof(demo, difference)


def test_the_two_are_results_and_growth_is_a_percentage(db):
    load_report(db, "income", INCOME)
    both = [("What was interest income in 2009?", 12), ("And in 2008?", 10)]
    converse(
        db,
        [*both, ("Multiply the two.", 120)],
        [*both, ("Divide the two.", REFUSED)],
        [*both, ("What is the year-over-year growth?", 20)],
    )


def test_comparisons_keep_the_order_of_their_words(db):
    load_report(db, "income", INCOME)
    converse(
        db,
        [("What were net sales in 2007?", 800), ("How much lower is that than in 2008?", 200)],
        [("How much higher were net sales in 2007 than in 2008?", -200)],
        [("How many times larger were net sales in 2008 than in 2007?", 1.25)],
    )


def test_a_word_of_a_heading_is_no_operation(db):
    years = ["", "2023", "", "2022", ""]
    figures = ["Loans", "500", "30", "300", "10"]
    load_report(db, "bank", [years, ["", *["Average Balance", "Interest"] * 2], figures])
    converse(
        db,
        [("What was the average balance of loans in 2023 and 2022 combined?", 800)],
        [("What was the average of loans in 2023 and 2022?", CLARIFY)],
        [("What was the average interest on loans in 2023 and 2022?", 20)],
    )


def test_a_follow_up_does_not_build_on_a_refusal(db):
    load_report(db, "leases", LEASES, LEASES_TEXT)
    converse(db, [("What were operating leases in 2031?", REFUSED), ("What about capital leases?", REFUSED)])


def test_shares_of_the_last_figure(db):
    load_report(
        db, "debt", [["", "2022"], ["4.10% Notes", "750"], ["Term loan", "250"], ["Total debt", "1,000"]]
    )
    loan = ("What was the term loan in 2022?", 250)
    converse(
        db, [loan, ("What is 4.10% of that?", 10.25)], [loan, ("What share of total debt is that?", 0.25)]
    )


def test_a_follow_up_stays_in_its_section(db):
    shares = [["Shares outstanding:", ""], ["Basic", "140"], ["Diluted", "145"]]
    earnings = [["Earnings per share:", ""], ["Basic", "$2.50"], ["Diluted", "$2.46"]]
    load_report(db, "results", [["", "2018"], *shares, *earnings])
    converse(db, [("What was basic EPS in 2018?", 2.5), ("and diluted?", 2.46)])


def test_average_is_not_both_a_heading_and_a_mean(db):
    load_report(db, "bank", [["", "2023 Average", "2022 Average"], ["Loans", "500", "300"]])
    converse(
        db,
        [("What were average loans in 2023 and 2022?", REFUSED)],
        [("What were average loans in 2023 and 2022 combined?", 800)],
    )


def test_a_year_as_the_answer(db):
    load_report(db, "income", INCOME)
    converse(
        db,
        [("In which year was operating profit lowest?", 2007), ("What is that times 2?", REFUSED)],
        [("How many years did net sales exceed $0.9 billion?", 2)],
    )
    assert_proof(db, ask_in(db, "In which year were net sales larger, 2007 or 2008?", None))
