"""The tutorial's first part in Chromium. Its screenshots are left in build/galaxy/test/screenshots."""

import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from local_galaxy.demo import DEMO_NAME
from local_galaxy.services import HOST
from local_galaxy.stage import wrappers
from tests_galaxy.support import RESULTS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WAIT_MS = 180_000
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=WAIT_MS)


@pytest.fixture
def page(galaxy, history, request):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(base_url=galaxy.url, viewport={"width": 1280, "height": 900})
        page.set_default_timeout(WAIT_MS)
        assert page.request.get(f"/history/set_as_current?id={history.id}").ok
        yield page
        screenshot(page, f"end-of-{request.node.name}")


def screenshot(page, name):
    page.screenshot(path=RESULTS / "screenshots" / f"{name}.png", animations="disabled")


def field(page, name):
    return page.locator(f"[id='form-element-{name}']")


def choose(page, name, text):
    """Pick from a menu. Galaxy redraws the form after each choice, which may close the next menu."""
    menu = field(page, name).locator(".multiselect")
    deadline = time.monotonic() + WAIT_MS / 1000
    while text not in "".join(menu.locator(".multiselect__single").all_inner_texts()):
        assert time.monotonic() < deadline, f"{name} does not offer {text}"
        menu.click()
        page.wait_for_timeout(500)
        menu.locator(".multiselect__option", has_text=text).evaluate_all("found => found[0]?.click()")
        page.wait_for_timeout(500)


def results(page, text=""):
    return page.locator("#current-history-panel .content-item[data-state='ok']", has_text=text)


def test_archaeologist_dates_uploaded_files(page, galaxy, history, demo):
    galaxy.api.histories.update_history(history.id, name="Dating the demo")
    page.goto("/")
    page.locator("#activity-upload").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#btn-local:visible").click()
    chooser.value.set_files([demo / f"queries.{end}" for end in ("bed", "bim", "fam", "tsv")])
    screenshot(page, "upload")
    page.locator("#btn-start:visible").click()
    expect(page.locator(".upload-row.upload-success")).to_have_count(4)
    page.locator("#btn-close:visible").click()
    expect(results(page)).to_have_count(4)

    page.goto("/?tool_id=tps_date")
    choose(page, "genotypes|kind", "Three PLINK files")
    for end in ("bed", "bim", "fam"):
        choose(page, f"genotypes|{end}", f"queries.{end}")
    choose(page, "panel|built_in", DEMO_NAME)
    choose(page, "samples", "queries.tsv")
    screenshot(page, "form")
    page.locator("#execute").first.click()
    expect(results(page)).to_have_count(6)

    page.locator("#activity-tools").click()  # Folds the list of tools away.
    results(page, "Dates (").locator(".display-btn").click()
    first_id = (demo / "queries.fam").read_text().split()[1]
    table = page.locator("#center table")
    expect(table).to_contain_text("min_95_bp")
    expect(table).to_contain_text(first_id)
    screenshot(page, "dates")

    with page.expect_response(
        lambda answer: answer.headers.get("content-type") == "application/pdf"
    ) as shown:
        results(page, "Dating report (").locator(".display-btn").click()
    assert shown.value.ok
    assert page.request.get(shown.value.url).body().startswith(b"%PDF")
    page.wait_for_timeout(4000)  # Chromium's PDF viewer does not say when it has drawn.
    screenshot(page, "report")


def test_every_form_opens(page, suite):
    for wrapper in wrappers(suite):
        page.goto(f"/?tool_id={wrapper.stem}")
        expect(page.locator("#center")).to_contain_text("Reading the result")
        expect(page.locator("#execute").first).to_be_visible()
        screenshot(page, wrapper.stem)
