"""What a player waits for in Chromium, at a phone's size, on a slow connection and a slowed processor."""

import random
import shutil
import statistics
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page, sync_playwright

from benchmarks import large_catalogue
from benchmarks.harness import Result, report
from benchmarks.pages import PAGES
from tests.sites.processes import temporary_site

_ROUND_TRIP = 150  # ms
_SLOW_4G = {
    "offline": False,
    "latency": _ROUND_TRIP,
    "downloadThroughput": 200_000,
    "uploadThroughput": 94_000,
}
_TRIES = 12
# From the event to the frame after the element changes, with the part of that spent on the request.
_WATCH = """([event, changing]) => {
  window.waited = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const before = document.querySelector(changing).textContent;
    const watcher = new MutationObserver(() => {
      if (document.querySelector(changing).textContent === before) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => {
        const request = performance.getEntriesByType("resource")
          .findLast((each) => each.initiatorType === "xmlhttprequest");
        performance.clearResourceTimings();
        resolve([request.startTime - timeStamp, request.duration, performance.now() - request.responseEnd]);
      }));
    });
    watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
  }, { once: true, capture: true }));
}"""


def main() -> None:
    with temporary_site() as site:
        large_catalogue.load(site)
        with site.serve() as server, sync_playwright() as playwright:
            cards = server.client().json(f"{large_catalogue.GAME}/bulk/")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
            tools = page.context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.send("Network.emulateNetworkConditions", _SLOW_4G)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": 2})
            words = sorted({word for card in cards for word in card["name"].split() if word.isalpha()})
            results = [
                _summary("From a key press to results", _typing(page, server.url, words)),
                _summary("From a tap to the new verdict", _tapping(page, server.url)),
            ]
    report(f"On a phone, in round trips of {_ROUND_TRIP} ms", results)


def _typing(page: Page, url: str, words: list[str]) -> list[list[float]]:
    page.goto(f"{url}{PAGES}/cards/")
    page.focus("#q")
    waits = []
    for word in random.Random(1).sample(words, _TRIES):
        page.eval_on_selector("#q", "(box, text) => { box.value = text }", word[:2])
        waits.append(_wait(page, "keydown", "#feedback", partial(page.keyboard.type, word[2:3] or "e")))
    return waits


def _tapping(page: Page, url: str) -> list[list[float]]:
    page.goto(f"{url}{PAGES}/build/")
    adders = page.locator("#results").get_by_role("button", name="Add")
    return [_wait(page, "click", "#rules", adders.nth(number).tap) for number in range(_TRIES)]


def _wait(page: Page, event: str, changing: str, act: Callable[[], object]) -> list[float]:
    """Pictures that the last step asked for may still be arriving, as they would be for a player."""
    page.wait_for_timeout(500)
    page.evaluate(_WATCH, [event, changing])
    act()
    return page.evaluate("waited")


def _summary(what: str, waits: list[list[float]]) -> Result:
    whole = statistics.median(map(sum, waits))
    before, request, after = map(statistics.median, zip(*waits, strict=True))
    parts = f"{before:.0f} before the request, {request:.0f} for it, and {after:.0f} to show it"
    return Result(what, whole / _ROUND_TRIP, detail=f"median {whole:.0f} ms: {parts}")
