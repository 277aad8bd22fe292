// A collection's numbers are saved as they change: one request at a time, and again if it fails.
"use strict";

(() => {
  const form = document.querySelector("form[data-counts]");
  if (!form) return;
  const status = form.querySelector(".saving");
  const waiting = new Set(); // the fields that the server has yet to hear of
  let busy = false;

  function show(input, value) {
    input.value = value;
    const tick = form.querySelector(`[data-ticks="${CSS.escape(input.name)}"]`);
    if (tick) tick.checked = value > 0;
  }

  function change(input, value) {
    show(input, value);
    if (!input.reportValidity()) return;
    waiting.add(input);
    send();
  }

  function say(text, tone = "") {
    status.textContent = text;
    status.dataset.tone = tone;
  }

  async function send() {
    if (busy || !waiting.size) return;
    busy = true;
    say("Saving…");
    // A printing's number moves its card's, so the two never go together.
    const [first] = waiting;
    const sent = [...waiting].filter((input) => input.name.startsWith("printing") === first.name.startsWith("printing"));
    for (const input of sent) waiting.delete(input);
    const headers = { Accept: "application/json", "X-CSRFToken": deckwright.csrfToken() };
    const body = new URLSearchParams(sent.map((input) => [input.name, input.value]));
    const answer = await fetch(form.action, { method: "POST", headers, body, keepalive: true, redirect: "manual" }).catch(() => {});
    const text = await answer?.text().catch(() => {});
    busy = false;
    if (text === undefined || answer.status === 429 || answer.status >= 500) {
      for (const input of sent) waiting.add(input);
      say("Not saved yet: the server does not answer. Trying again…", "bad");
      return setTimeout(send, 2000);
    }
    if (answer.ok) {
      for (const [name, value] of Object.entries(JSON.parse(text))) {
        const input = form.elements[name];
        if (input) field(`was:${name}`).value = value;
        if (input && !waiting.has(input) && !input.dataset.typing) show(input, value);
        for (const place of document.querySelectorAll(`[data-shows="${CSS.escape(name)}"]`)) place.textContent = value;
      }
      say("Saved.");
    } else {
      for (const input of sent) show(input, field(`was:${input.name}`).value);
      say(`Not saved. ${answer.status ? deckwright.reasonIn(text) : "Sign in again."}`, "bad");
    }
    send();
  }
  const field = (name) => form.elements[name];

  form.addEventListener("input", ({ target }) => (target.dataset.typing = "yes"));
  form.addEventListener("change", ({ target }) => {
    delete target.dataset.typing;
    if (target.dataset.ticks) change(field(target.dataset.ticks), Number(target.checked));
    else change(target, target.value || 0);
  });
  form.addEventListener("click", ({ target }) => {
    if (target.dataset.step) {
      const input = target.parentElement.querySelector("[type=number]");
      change(input, Math.max(0, Math.min(input.max, Number(input.value) + Number(target.dataset.step))));
    } else if ("tickAll" in target.dataset) {
      for (const tick of form.querySelectorAll("[data-ticks]:not(:checked)")) change(field(tick.dataset.ticks), 1);
    }
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
})();
