// What the builder's buttons, fields and keys do. A button says what it does in data attributes.
"use strict";

(() => {
  const { form, field, edit, refresh } = builder;
  const byId = (id) => document.getElementById(id);
  const stops = (region) => [...region.querySelectorAll("[data-stop]")];
  const stopOf = (element) => element.closest("[data-row]")?.querySelector("[data-stop]");
  const inText = (element) => element.matches("textarea, input:not([type=checkbox], [type=radio])");

  // The server fills the dialog that the `dialog` field names.
  function openDialog(name) {
    const dialog = byId(`${name.split(" ")[0]}-dialog`);
    const body = dialog.querySelector("[data-filled]");
    if (body) {
      body.replaceChildren();
      field("dialog").value = name;
      refresh();
    }
    dialog.showModal();
    if (name === "paste" && byId("pasted").value) htmx.trigger("#paste", "opened");
  }

  function closeDialog(dialog) {
    field("dialog").value = "";
    dialog.close();
  }

  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("cancel", () => closeDialog(dialog));
    dialog.addEventListener("mousedown", ({ target, offsetX: x, offsetY: y }) => {
      if (target === dialog && (x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight)) closeDialog(dialog);
    });
  }

  function set(values) {
    for (const [name, value] of Object.entries(values)) field(name)[value === true ? "checked" : "value"] = value;
    refresh();
  }

  function turnTo(page) {
    field("page").value = page;
    byId("results").scrollTop = 0;
  }

  function showSearch(values = {}) {
    turnTo(1);
    set({ pane: "cards", ...values });
    field("q").focus();
    field("q").select();
  }

  function pointAt(slug) {
    const stop = form.querySelector(`#deck [data-row="${slug}"] [data-stop]`);
    if (!stop.offsetParent) field("pane").value = "deck";
    stop.scrollIntoView({ block: "center" });
    stop.focus({ preventScroll: true });
  }

  function showChoice(key) {
    const control = byId(`choosing-${key}`).querySelector("select, input, button");
    if (!control.offsetParent) field("pane").value = "deck";
    control.scrollIntoView({ block: "center" });
    control.focus({ preventScroll: true });
  }

  // After a button that changes what lies under it, a double tap's second half would undo it or hit another.
  let lastOnce = null;
  function isSecondTap({ timeStamp, clientX: x, clientY: y, detail }, button) {
    if (!detail) return false; // the keyboard
    if (lastOnce && timeStamp - lastOnce.timeStamp < 500 && Math.hypot(x - lastOnce.x, y - lastOnce.y) < 16) return true;
    lastOnce = button && "once" in button.dataset ? { timeStamp, x, y } : null;
    return false;
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (isSecondTap(event, button)) return;
    // What it would do was worked out before the edits that are on their way.
    if (button && "settled" in button.dataset && "busy" in form.dataset) return;
    // While edits are on their way, "nothing to remove" may be out of date, so the server decides.
    const mayBeStale = button?.dataset.edit && "busy" in form.dataset;
    if (!button || (button.getAttribute("aria-disabled") === "true" && !mayBeStale)) return;
    const does = button.dataset;
    if ("discard" in does) return confirm("Discard your unsaved changes?") && builder.discard();
    if ("close" in does) closeDialog(button.closest("dialog"));
    if ("used" in does) {
      byId("paste").reset();
      byId("pasted-answer").replaceChildren();
    }
    if (does.dialog) openDialog(does.dialog);
    if (does.set) set(JSON.parse(does.set));
    if (does.refuse) set({ refused: `${field("refused").value} ${does.refuse}` });
    if (does.edit && field("suggest").checked && button.closest("#results")) {
      field("taken").value += ` ${button.closest("[data-row]").dataset.row}`;
    }
    if (does.edit) edit(does.edit);
    if (does.left) builder.takeLeftBehind(does.left);
    if ("hide" in does) button.closest("li, .alert").hidden = true;
    if (does.save) builder.save(does.save);
    if (does.point) pointAt(does.point);
    if (does.choice) showChoice(does.choice);
    if (does.find) {
      form.querySelector(".more-filters").open = true;
      showSearch(field("zone") ? { zone: does.find } : {});
    }
    if ("retry" in does) builder.retry();
    if (does.page) {
      turnTo(does.page);
      byId("filters").scrollIntoView({ block: "nearest" });
      refresh();
    }
    if (button.closest("#save-notice")) byId("save-notice").replaceChildren();
    button.closest("details.menu")?.removeAttribute("open");
  });

  let typing = null;
  document.addEventListener("input", ({ target }) => {
    if (target.closest("#filters")) {
      turnTo(1);
      field("taken").value = "";
    }
    if (target.id === "pasted") byId("file").value = "";
    if (target.name === "pane") scrollTo(0, 0);
    builder.keep();
    if (target.form !== form || "quiet" in target.dataset || "onEnter" in target.dataset) return;
    clearTimeout(typing);
    if (inText(target)) typing = setTimeout(refresh, 120);
    else refresh();
  });
  // A choice, or a line's value, is no field of the form: its control makes an edit, and then shows the answer.
  form.addEventListener("change", ({ target }) => {
    const { sets, on, off } = target.dataset;
    if (sets) edit(`${sets} ${target.value}`);
    if (on) edit(target.checked ? on : off);
  });
  form.addEventListener("settled", () => {
    for (const control of form.querySelectorAll("[data-sets], [data-on]")) {
      if (control.options) control.value = control.querySelector("[selected]").value;
      else if (control.type === "checkbox") control.checked = control.defaultChecked;
      else if (control !== document.activeElement) control.value = control.defaultValue;
    }
  });
  form.addEventListener("submit", (event) => event.preventDefault());

  // When the control in focus is swapped away, the row that took its place gets the focus.
  let focus = null;
  form.addEventListener("htmx:beforeOnLoad", () => {
    const element = document.activeElement;
    const region = element.closest("[data-rows][id], dialog");
    focus = region && { element, region, place: stops(region).indexOf(stopOf(element)) };
  });
  form.addEventListener("htmx:afterRequest", () => {
    if (focus && !focus.element.isConnected) {
      const rows = stops(focus.region);
      (rows[Math.min(focus.place, rows.length - 1)] ?? focus.region).focus({ preventScroll: true });
    }
    focus = null;
  });

  // The keyboard. `#keys-dialog` lists these for the player.
  document.body.addEventListener("keydown", (event) => {
    if (event.isComposing || event.altKey) return;
    const action = event.ctrlKey || event.metaKey ? command(event) : plainKey(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });

  function command({ key, shiftKey, target }) {
    const letter = key.toLowerCase();
    if (letter === "s") {
      return () => {
        if (inText(target) && target.dataset.sets) edit(`${target.dataset.sets} ${target.value}`);
        builder.save("update");
      };
    }
    if (inText(target) && target.value && target !== field("q")) return null;
    if (letter === "z" || letter === "y") return () => edit(shiftKey || letter === "y" ? "redo" : "undo");
    return null;
  }

  function plainKey({ key, target }) {
    const search = field("q");
    if (key === "Enter" && "onEnter" in target.dataset) return refresh;
    if (key === "Enter" && target === search && search.value.trim()) {
      return () => {
        edit(`first ${search.value}`);
        search.select();
      };
    }
    if (key === "ArrowDown" && target === search) return () => stops(byId("results"))[0]?.focus();
    if (inText(target) || target.matches("select")) return null;
    if (!target.closest("dialog")) {
      if (key === "?") return () => openDialog("keys");
      if (key === "/") return showSearch;
    }
    const row = target.closest("[data-row]");
    if (!row) return null;
    const press = row.querySelector(`[data-key="${CSS.escape(key === "=" ? "+" : key)}"]`);
    if (press) return () => press.click();
    if (key !== "ArrowDown" && key !== "ArrowUp") return null;
    const rows = stops(row.closest("[data-rows]"));
    const next = rows[rows.indexOf(stopOf(row)) + (key === "ArrowDown" ? 1 : -1)];
    return () => (next ?? (key === "ArrowUp" && row.closest("#results") ? search : target)).focus();
  }
})();
