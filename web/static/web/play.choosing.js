// Finding a move by its card or its place: by touch, by dragging or by keys. Each ends in that move's button.
"use strict";

(() => {
  const FEW = 6; // so many moves are simply listed
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const cardsOf = (move) => move.dataset.cards.split(" ").filter(Boolean);
  const verbOf = (move) => move.value.split(/[.:]/)[1];
  const isFree = () => Boolean(one(".board.free"));
  let cards = [], place = null, showsAll = false, isLooking = false, focused = null, dragged = null;

  const fits = (move, ids) => ids.every((id) => cardsOf(move).includes(id));
  const isChosen = (move) => (place ? move.dataset.at === place : fits(move, cards));

  function show() {
    if (!one("#moves")) return;
    const listed = all(".moves .move"), hasChoice = Boolean(place || cards.length);
    const isFolded = isFree() || (listed.length > FEW && !showsAll);
    for (const move of listed) {
      move.hidden = hasChoice ? !isChosen(move) : isFolded && Boolean(move.dataset.cards || move.dataset.at);
    }
    for (const button of all(".piece button")) {
      button.setAttribute("aria-pressed", cards.includes(button.closest(".piece").dataset.card));
    }
    for (const button of all("[data-choose]")) button.setAttribute("aria-pressed", button.dataset.choose === place);
    const folded = listed.filter((move) => move.hidden).length, left = listed.length - folded;
    const every = one("[data-every-move]"), help = one("#choosing");
    every.hidden = !hasChoice && (isFree() || !folded);
    every.textContent = !hasChoice ? `Show all ${listed.length} moves` : isFolded ? "Back" : "Show every move";
    help.textContent = !hasChoice
      ? folded ? `Touch a ${isFree() ? "card, a pile or a score" : "card"} for its moves.` : ""
      : !left ? "Nothing can be done with that now." : left > FEW && !isFree() ? "Touch a second card to narrow these." : "";
    help.hidden = !help.textContent;
  }

  function choose(ids, at = null) {
    [cards, place] = [ids, at];
    show();
    one(".moves").scrollTop = 0;
    if (ids.length || at) one(".moves .move:not([hidden])")?.focus({ preventScroll: true });
  }

  // A second card narrows the choice where some move has both, such as an attacker and its target.
  function touch(id) {
    if (cards.includes(id)) return choose(cards.filter((each) => each !== id));
    const both = [...cards, id], moves = all(".moves .move").filter((move) => fits(move, both));
    const areTwins = cards.length && all(".moves .move").every((move) => fits(move, [id]) === fits(move, cards));
    choose(moves.length && !areTwins ? both : [id]);
  }

  document.addEventListener("click", ({ target }) => {
    const piece = target.closest(".piece.playable"), chooser = target.closest("[data-choose]");
    if (piece) touch(piece.dataset.card);
    else if (chooser) choose([], chooser.dataset.choose === place ? null : chooser.dataset.choose);
    else if (target.closest("[data-every-move]")) {
      showsAll ||= !(place || cards.length);
      choose([]);
    }
  });

  for (const name of ["mouseover", "focusin"]) {
    document.addEventListener(name, (event) => {
      const move = event.target.closest(".move");
      const ids = move ? cardsOf(move) : [];
      for (const piece of all(".piece")) piece.classList.toggle("lit", ids.includes(piece.dataset.card));
    });
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("input")) return;
    if (event.key === "Escape" && (place || cards.length)) {
      const chosen = one("#board [aria-pressed=true]");
      choose([]);
      chosen?.focus();
    }
    const verb = isFree() && { d: "draw", u: "undo", t: "turn" }[event.key.toLowerCase()];
    const card = event.target.closest(".piece")?.dataset.card ?? cards[0];
    if (verb) all(".move").find((move) => verbOf(move) === verb && (verb !== "turn" || fits(move, [card])))?.click();
  });

  // Dragging. A place's first move is the usual one, and its second is face down, or to the bottom.
  const movesOfDragged = () =>
    all(".move").filter((move) => move.dataset.to && (dragged.dataset.card ? fits(move, [dragged.dataset.card]) : move.dataset.at === dragged.dataset.place));
  document.addEventListener("dragstart", (event) => {
    if (!(dragged = event.target.closest?.("#board [draggable]"))) return;
    event.dataTransfer.setData("text/plain", "");
    dragged.classList.add("dragged");
    for (const move of movesOfDragged()) one(`[data-place="${move.dataset.to}"]`)?.classList.add("takes-it");
  });
  document.addEventListener("dragover", (event) => event.target.closest(".takes-it") && event.preventDefault());
  document.addEventListener("drop", (event) => {
    const target = event.target.closest(".takes-it");
    if (!target) return;
    event.preventDefault();
    movesOfDragged().filter((move) => move.dataset.to === target.dataset.place).at(event.shiftKey ? -1 : 0).click();
    endDrag();
  });
  function endDrag() {
    for (const each of all(".takes-it, .dragged")) each.classList.remove("takes-it", "dragged");
  }
  document.addEventListener("dragend", endDrag);

  // A new board keeps the choice and the focus, if they still mean something. A card that was moved is let go.
  const nameOf = (element) => {
    const piece = element.closest(".piece"), move = element.closest(".move"), chooser = element.closest("[data-choose]");
    if (move) return `.move[value$=".${CSS.escape(move.value.replace(/^\d+\./, ""))}"]:not([hidden])`;
    return piece ? `.piece[data-card="${piece.dataset.card}"] button` : chooser && `[data-choose="${chooser.dataset.choose}"]`;
  };
  document.addEventListener("refreshing", () => (focused = nameOf(document.activeElement)));
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    const move = detail.requestConfig.triggeringEvent?.submitter;
    focused = isFree() ? nameOf(document.activeElement) : null;
    isLooking = isFree() && ["look", "search"].includes(move && verbOf(move));
    if (!isFree() || move?.dataset.to || move?.dataset.at === "more" || isLooking) {
      if (isFree() && cards.length) focused = `.piece[data-card="${cards[0]}"] button`;
      [cards, place, showsAll] = [[], null, false];
    }
  });
  document.addEventListener("htmx:afterSwap", () => {
    if (cards.some((id) => !one(`.piece.playable[data-card="${id}"]`))) cards = [];
    show();
    if (isLooking) one(".own .cards-row")?.scrollIntoView();
    isLooking = false;
    if (document.activeElement !== document.body) return;
    const first = !isFree() && (one(".moves .move:not([hidden])") ?? one(".piece.playable button") ?? one(".move"));
    ((focused && one(focused)) || first || one("#headline"))?.focus({ preventScroll: true });
  });
  show();
})();
