// Card previews for another site: <script src="https://SITE/previews.js" data-game="SLUG" defer></script>
// It shows the card for [[Name]] in text, for an element with data-card, and for a link to a card's page.
(() => {
  "use strict";
  const script = document.currentScript;
  const site = new URL(script.src).origin;
  const MARKED = /\[\[([^[\]|\n]{1,200})(?:\|([-\w]{1,64}))?\]\]/g;
  const CARD_PAGE = /^\/games\/([-\w]+)\/cards\/([-\w]+)\/$/;
  const LEFT_ALONE = "a, code, pre, kbd, script, style, textarea, select, button, [contenteditable]";
  const WIDTH = 260, MARGIN = 8;
  const answers = new Map();
  const popup = document.createElement("div");
  let shownFor = null, touched = false;

  // Where the API has the card that an element stands for.
  function routeOf(element) {
    const game = element.dataset.game || script.dataset.game;
    const query = new URLSearchParams(script.dataset.lang ? { lang: script.dataset.lang } : {});
    if ("card" in element.dataset && game) {
      query.set("name", element.dataset.card || element.textContent.trim());
      return `${site}/api/v1/games/${encodeURIComponent(game)}/named/?${query}`;
    }
    const page = element.origin === site && element.pathname.match(CARD_PAGE);
    return page ? `${site}/api/v1/games/${page[1]}/cards/${page[2]}/?${query}` : null;
  }

  // Only "no such card" is remembered, so that a lost connection is tried again.
  function cardAt(route) {
    if (!answers.has(route)) {
      answers.set(route, fetch(route, { credentials: "omit" }).then((response) => {
        if (response.ok) return response.json();
        if (response.status === 400 || response.status === 404) return null;
        throw new Error(response.statusText);
      }).catch(() => void answers.delete(route)));
    }
    return answers.get(route);
  }

  function caption(text) {
    const line = Object.assign(document.createElement("div"), { textContent: text });
    Object.assign(line.style, { padding: "4px 8px", font: "13px/1.4 system-ui, sans-serif" });
    return line;
  }

  function place() {
    const around = shownFor.getBoundingClientRect(), { width, height } = popup.getBoundingClientRect();
    const isBeside = around.right + width + 2 * MARGIN <= innerWidth;
    const isBelow = around.bottom + height + 2 * MARGIN <= innerHeight;
    const top = isBeside ? around.top - height / 3 : isBelow ? around.bottom + MARGIN : around.top - height - MARGIN;
    const within = (at, most) => `${Math.max(MARGIN, Math.min(at, most - MARGIN))}px`;
    popup.style.left = within(isBeside ? around.right + MARGIN : around.left, innerWidth - width);
    popup.style.top = within(top, innerHeight - height);
  }

  async function show(element) {
    shownFor = element;
    const card = await cardAt(routeOf(element));
    if (card && element.hasAttribute("data-deckwright")) element.href = card.url;
    if (shownFor !== element) return;
    if (card) {
      const image = Object.assign(new Image(), { alt: card.name, referrerPolicy: "no-referrer", src: card.images.normal });
      Object.assign(image.style, { display: "block", width: "100%", maxWidth: "none", margin: "0" });
      image.onload = () => shownFor === element && place();
      popup.replaceChildren(image, ...(card.demo ? [caption("Demonstration card: invented, not official")] : []));
    } else {
      popup.replaceChildren(caption(card === null ? "No one card has this name." : "The card could not be loaded."));
    }
    document.body.append(popup);
    place();
  }

  function hide() {
    shownFor = null;
    popup.remove();
  }

  function cardUnder(event) {
    const element = event.target.closest?.("[data-card], a[href]");
    return element && routeOf(element) ? element : null;
  }

  function linkTo(name, game) {
    const link = Object.assign(document.createElement("a"), { textContent: name });
    link.href = `${site}/games/${encodeURIComponent(game)}/cards/?${new URLSearchParams({ q: name })}`;
    Object.assign(link.dataset, { card: name, game, deckwright: "" });
    return link;
  }

  function linkNamesIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), texts = [];
    for (let node = root.nodeType === Node.TEXT_NODE ? root : walker.nextNode(); node; node = walker.nextNode()) {
      if (node.data.includes("[[") && node.parentElement?.closest(LEFT_ALONE) === null) texts.push(node);
    }
    for (const text of texts) {
      for (const found of [...text.data.matchAll(MARKED)].reverse()) {
        const game = found[2] || script.dataset.game;
        if (!game) continue;
        const marked = text.splitText(found.index);
        marked.splitText(found[0].length);
        marked.replaceWith(linkTo(found[1].trim(), game));
      }
    }
  }

  function start() {
    popup.className = "deckwright-preview";
    popup.setAttribute("role", "tooltip");
    Object.assign(popup.style, {
      position: "fixed", zIndex: 2147483647, width: `min(${WIDTH}px, 70vw)`, overflow: "hidden", pointerEvents: "none",
      borderRadius: "12px", background: "#1b1f3b", color: "#fff", boxShadow: "0 6px 24px rgb(0 0 0 / 40%)",
    });
    linkNamesIn(document.body);
    new MutationObserver((changes) => {
      for (const node of changes.flatMap((change) => [...change.addedNodes])) if (!popup.contains(node)) linkNamesIn(node);
    }).observe(document.body, { childList: true, subtree: true });

    const follow = (event) => {
      const element = cardUnder(event);
      if (element !== shownFor) element ? show(element) : hide();
    };
    document.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"), true);
    document.addEventListener("pointerover", (event) => event.pointerType !== "touch" && follow(event));
    document.addEventListener("focusin", (event) => touched || follow(event));
    // With a finger, the first tap shows the card and the second follows the link.
    document.addEventListener("click", (event) => {
      if (!touched) return;
      if (cardUnder(event) && cardUnder(event) !== shownFor) event.preventDefault();
      follow(event);
    });
    document.addEventListener("keydown", (event) => {
      touched = false;
      if (event.key === "Escape") hide();
    });
    addEventListener("scroll", () => shownFor && popup.isConnected && place(), { passive: true });
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
