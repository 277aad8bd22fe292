// The builder's plumbing. The form holds the draft and the server judges it; this script queues the edits.
//
// A request sends the draft with the edits not yet applied, and the answer is the next draft. The server
// stores nothing on the way, so a request that failed can always be sent again.
"use strict";

const builder = (() => {
  const byId = (id) => document.getElementById(id);
  const form = byId("builder");
  const field = (name) => form.elements[name];
  const SAVED = ["cards", "name", "format", "notes", "locks"];
  const WORK = [...SAVED, "undo", "redo", "revision", "attempt"];
  const MOST_EDITS = 25;
  const snapshot = () => JSON.stringify(SAVED.map((name) => field(name).value));
  const subject = `${form.dataset.game}:${field("deck").value || "new"}`;
  const kept = new KeptDraft(form.dataset.account, subject, [...form.elements, byId("pasted")]);
  const cameBack = new URLSearchParams(location.search).has("keep"); // from signing in to save

  let edits = []; // not yet applied by the server
  let stale = false; // the page no longer shows what the form asks for
  let waiting = null; // what to do once the edits are in
  let busy = false;
  let failures = 0;
  let retry = null;
  let saved = snapshot();
  const unsaved = () => edits.length > 0 || snapshot() !== saved;

  function keep() {
    byId("save-state").dataset.unsaved = unsaved();
    byId("unkept").hidden = kept.write(edits, unsaved());
  }

  function leave(address) {
    kept.drop();
    location.replace(address);
  }

  function refresh() {
    stale = true;
    keep();
    pump();
  }

  function edit(text) {
    edits.push(text);
    byId("restored").hidden = true;
    refresh();
  }

  function afterEdits(action) {
    waiting = action;
    pump();
  }

  // One request at a time, so that each starts from the draft that the last one gave.
  async function pump() {
    if (busy || kept.dropped) return;
    busy = true;
    clearTimeout(retry);
    form.dataset.busy = "";
    let worked = true;
    while (worked && (stale || waiting) && !kept.dropped) {
      if (stale) {
        worked = await step();
      } else {
        const action = waiting;
        waiting = null;
        await action();
      }
      keep();
    }
    busy = false;
    if (worked) {
      delete form.dataset.busy;
      form.dispatchEvent(new Event("settled"));
    } else {
      retry = setTimeout(pump, 500 * 2 ** Math.min(failures++, 5));
    }
  }

  // A failure is explained in `notice`, in place of the site's own.
  async function post(address, values, notice) {
    let request;
    form.addEventListener("htmx:beforeSend", (event) => (request = event.detail.xhr), { once: true });
    await htmx.ajax("POST", address, { source: form, swap: "none", values }).catch(() => {});
    notice.hidden = request.status === 200;
    if (!notice.hidden) {
      const why = request.status ? deckwright.reasonIn(request.responseText) : "The server cannot be reached.";
      notice.querySelector("[data-why]").textContent = why;
    }
    return request;
  }
  for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    form.addEventListener(name, (event) => event.stopPropagation());
  }

  async function step() {
    const search = edits.findIndex((each) => each.startsWith("first "));
    const sent = edits.slice(0, Math.min(search + 1 || MOST_EDITS, MOST_EDITS));
    stale = false;
    // An answer that would rewrite a field which has been typed in meanwhile is dropped, and asked for again.
    const before = new FormData(form);
    let overtaken = false;
    const check = ({ detail }) => {
      const names = detail.xhr.getResponseHeader("Draft-Details")?.split(" ") ?? [];
      overtaken = names.some((name) => field(name).value !== before.get(name));
      if (overtaken) detail.shouldSwap = false;
    };
    form.addEventListener("htmx:beforeSwap", check);
    const answer = await post(form.dataset.step, { edits: sent.join("\n") }, byId("offline"));
    form.removeEventListener("htmx:beforeSwap", check);
    const worked = answer.status === 200;
    if (worked && !overtaken) {
      failures = 0;
      edits = edits.slice(sent.length);
      if (answer.getResponseHeader("Draft-Details")) {
        for (const [name, value] of Object.entries(JSON.parse(byId("details").dataset.values))) field(name).value = value;
      }
    }
    stale ||= !worked || edits.length > 0;
    return worked;
  }

  // A save may have arrived, and only its answer been lost. Its `attempt` stays until one is answered,
  // so that the server knows a second try from a second deck.
  async function save(how) {
    const sent = snapshot();
    field("attempt").value ||= crypto.getRandomValues(new Uint32Array(2)).join("-");
    keep();
    form.inert = how === "new" || !form.dataset.address; // a first save leaves the page, which would lose a late edit
    const answer = await post(form.dataset.save, { how }, byId("save-failed"));
    if (answer.status === 200) field("attempt").value = "";
    const address = answer.getResponseHeader("Deck-Saved");
    form.inert &&= Boolean(address);
    if (!address) {
      byId("save-notice").querySelector("a, button")?.focus();
    } else if (address === form.dataset.address) {
      saved = sent;
      byId("restored").hidden = true;
    } else {
      leave(address);
    }
  }
  const requestSave = (how) => afterEdits(() => save(how));

  const exporter = byId("export");
  exporter.addEventListener("submit", (event) => {
    const { submitter } = event;
    if (!edits.length && !submitter.name) return;
    event.preventDefault();
    afterEdits(() => (submitter.name ? void download(submitter) : exporter.requestSubmit(submitter)));
  });

  // Fetched, so that a refusal is said here and the builder stays.
  async function download(submitter) {
    const notice = byId("export-failed");
    const answer = await fetch(exporter.action, { method: "POST", body: new FormData(exporter, submitter) }).catch(() => {});
    notice.hidden = Boolean(answer?.ok);
    if (!answer?.ok) {
      const why = answer ? deckwright.reasonIn(await answer.text()) : "The server cannot be reached.";
      notice.querySelector("[data-why]").textContent = `Not exported. ${why}`;
      return;
    }
    const [, encoded, plain] = answer.headers.get("Content-Disposition").match(/filename(?:\*=utf-8''(.*)|="(.*)")/);
    const link = Object.assign(document.createElement("a"), { download: plain ?? decodeURIComponent(encoded) });
    link.href = URL.createObjectURL(await answer.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }
  exporter.addEventListener("formdata", ({ formData }) => {
    for (const name of [...SAVED, "deck"]) formData.set(name, field(name).value);
    formData.set("csrfmiddlewaretoken", deckwright.csrfToken());
  });

  const copy = kept.read(cameBack || Boolean(form.dataset.address));
  if (copy) {
    // With nothing unsaved, a deck that has since been saved elsewhere opens as it is now.
    kept.fill(copy.values, copy.unsaved || copy.values.revision === field("revision").value ? [] : WORK);
    edits = copy.edits;
    byId("restored").hidden = !unsaved();
  }
  if (form.dataset.start) edits.push(form.dataset.start);
  if (cameBack && unsaved()) waiting = () => save("update");
  history.replaceState(null, "", location.pathname);
  keep();
  if (copy || edits.length) addEventListener("DOMContentLoaded", refresh);

  function offerLeftBehind() {
    const left = kept.leftBehind();
    byId("left-behind").hidden = !left;
    if (left) byId("left-behind").querySelector("b").textContent = left.values.name || "Untitled deck";
  }

  // This tab's own unsaved work is left behind in turn, so neither is lost.
  function takeLeftBehind(how) {
    const left = kept.leftBehind();
    if (left && how === "open") {
      kept.write(edits, unsaved(), true);
      kept.adopt(left);
      location.reload();
    } else if (left && confirm("Discard that tab’s unsaved changes?")) {
      localStorage.removeItem(left.sharedKey);
    }
    offerLeftBehind();
  }
  offerLeftBehind();

  addEventListener("online", pump);
  addEventListener("storage", offerLeftBehind);
  addEventListener("pagehide", () => kept.write(edits, unsaved(), true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("beforeunload", (event) => !byId("unkept").hidden && unsaved() && event.preventDefault());

  return { form, field, edit, refresh, keep, takeLeftBehind, save: requestSave, retry: pump, discard: () => leave(location.pathname) };
})();
