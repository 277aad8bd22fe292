// Keeping the board current, and keeping a double press from playing a second move.
"use strict";

(() => {
  const SETTLING_MS = 500; // a double click's length
  const LOOK_MS = 600, UNSEEN_LOOK_MS = 4000;
  const ACTING = "#board :is(.move, [data-acts])";
  const board = () => document.getElementById("board");
  let pressed = -Infinity, settling, changes = 0;

  // Whatever comes under the pointer, or takes the focus, waits until the press that brought it is over.
  function holdControls() {
    const left = pressed + SETTLING_MS - performance.now();
    for (const control of document.querySelectorAll(ACTING)) {
      if (left > 0) control.setAttribute("aria-disabled", "true");
      else control.removeAttribute("aria-disabled");
    }
    clearTimeout(settling);
    if (left > 0) settling = setTimeout(holdControls, left);
  }
  document.addEventListener("click", (event) => {
    const control = event.target.closest(ACTING);
    if (!control) return;
    if (event.isTrusted && performance.now() < pressed + SETTLING_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.isTrusted) {
      pressed = performance.now();
    }
  }, true);
  document.addEventListener("keydown", (event) => event.repeat && event.target.closest(ACTING) && event.preventDefault());
  document.addEventListener("htmx:beforeRequest", () => changes++);
  document.addEventListener("htmx:afterSwap", holdControls);

  // Fetched apart from htmx, which would drop a move that was made meanwhile.
  async function refresh() {
    const seen = changes, answer = await fetch(board().dataset.again, { headers: { "HX-Request": "true" } });
    const html = await answer.text();
    if (answer.ok && seen === changes && !document.querySelector(".htmx-request, .dragged")) {
      board().dispatchEvent(new Event("refreshing", { bubbles: true }));
      htmx.swap(board(), html, { swapStyle: "outerHTML", settleDelay: 0 });
    }
    return answer.status;
  }

  // The server holds nothing between two looks, so any worker can answer, also after a restart.
  let failures = 0;
  async function look() {
    const { watch } = board().dataset;
    if (!watch) return;
    try {
      const answer = await fetch(watch, { credentials: "omit", signal: AbortSignal.timeout(10000) });
      const isBehind = answer.ok && (await answer.json()).revision > Number(board().dataset.revision);
      const status = isBehind && !document.querySelector(".htmx-request, .dragged") ? await refresh() : answer.status;
      if (status === 404) return deckwright.notify("This match has been deleted, or its game is closed.");
      if (status !== 200) throw new Error(`Status ${status}`);
      if (failures > 2) deckwright.notify();
      failures = 0;
    } catch {
      if (++failures === 3) deckwright.notify("The server cannot be reached. The match goes on as soon as it can.");
    }
    const next = () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", next);
      look();
    };
    const timer = setTimeout(next, document.hidden || failures > 5 ? UNSEEN_LOOK_MS : LOOK_MS);
    document.addEventListener("visibilitychange", next);
  }
  look();

  // The match moved on in another tab, or the move is no longer there: catch up.
  document.addEventListener("htmx:responseError", ({ detail }) => {
    if ([400, 409].includes(detail.xhr.status) && detail.requestConfig.verb === "post") refresh().catch(() => {});
  });

  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-teach]")) document.getElementById("how-to-play").open = true;
  });
})();
