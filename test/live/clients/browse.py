"""Types questions into the dashboard of examples/superset, and prints what it then shows, as JSON lines.

usage: browse.py URL PASSWORD FOLDER QUESTION...      FOLDER gets a picture for each question
"""

import json
import sys

from playwright.sync_api import Page, Response, expect, sync_playwright

PANELS = 3


def ask(page: Page, question: str) -> dict[str, object]:
    replies: list[Response] = []

    def is_last_reply(response: Response) -> bool:
        if "/api/v1/chart/data" in response.url and "slice_id" in response.url:
            replies.append(response)
        return len(replies) == PANELS

    box = page.get_by_role("combobox").first
    box.click(force=True)
    box.fill(question)
    page.locator(".ant-select-item-option", has_text=question).first.click()
    with page.expect_response(is_last_reply):
        page.get_by_role("button", name="Apply filters").click()
    expect(page.locator(".dashboard .loading")).to_have_count(0, timeout=60_000)
    page.wait_for_timeout(1200)  # the bars grow
    answer, table, chart = page.locator(".chart-slice").all()
    return {
        "statuses": [reply.status for reply in replies],
        "errors": page.locator(".chart-slice [role=alert]").all_inner_texts(),
        "answer": answer.inner_text(),
        "table": table.inner_text(),
        "drawn": chart.locator("canvas").count() > 0,
    }


def main(url: str, password: str, folder: str, *questions: str) -> None:
    with sync_playwright() as playwright:
        # Superset's pages load a tracking pixel, which must not leave the machine.
        offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium", args=offline)
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.set_default_timeout(120_000)
        page.goto(f"{url}/login/?next=/superset/dashboard/ask/")
        page.locator("#username").fill("admin")
        page.locator("#password").fill(password)
        page.locator("#password").press("Enter")
        try:
            page.get_by_text("I answer questions about").wait_for()
        finally:
            page.screenshot(path=f"{folder}/superset-start.png")
        for number, question in enumerate(questions):
            try:
                print(json.dumps(ask(page, question)), flush=True)
            finally:
                page.screenshot(path=f"{folder}/superset-{number}.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
