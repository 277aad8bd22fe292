// Keeping the builder's form in the browser. A tab's own copy survives a reload. Unsaved work also has a
// shared copy, which survives closing the tab, and which the next tab to open this deck takes up.
// Each account has its own, and so have visitors.
"use strict";

class KeptDraft {
  constructor(account, subject, fields) {
    this.visitorKey = `deckwright:${subject}`;
    this.key = account ? `deckwright:@${account}:${subject}` : this.visitorKey;
    this.sharedKey = `${this.key}:${Date.now()}${Math.random()}`; // one each, or two tabs would overwrite it
    this.fields = fields.filter((field) => field.name && !("transient" in field.dataset));
    this.dropped = false;
  }

  // False if the browser refuses.
  write(edits, unsaved, closed = false) {
    if (this.dropped) return true;
    const values = {};
    for (const field of this.fields) {
      if (field.type === "checkbox") values[field.name] = field.checked;
      else if (field.type !== "radio" || field.checked) values[field.name] = field.value;
    }
    const copy = JSON.stringify({ values, edits, unsaved, closed, sharedKey: this.sharedKey });
    return this.#attempt(() => {
      sessionStorage.setItem(this.key, copy);
      if (unsaved) localStorage.setItem(this.sharedKey, copy);
      else localStorage.removeItem(this.sharedKey);
      return true;
    });
  }

  // A visitor's work goes to whoever signs in in that tab; from another tab, only if it `isTheirs`.
  read(isTheirs) {
    return this.#attempt(() => {
      const visitors = JSON.parse(sessionStorage.getItem(this.visitorKey));
      const own = sessionStorage.getItem(this.key);
      if (this.key !== this.visitorKey) sessionStorage.removeItem(this.visitorKey);
      let copy = visitors?.unsaved ? visitors : JSON.parse(own);
      if (!copy && own === null) copy = this.#shared(this.key).pop() ?? (isTheirs && this.#shared(this.visitorKey).pop());
      if (copy) localStorage.removeItem(copy.sharedKey);
      return copy;
    });
  }

  // The newest unsaved work of a tab that has been closed.
  leftBehind() {
    return this.#attempt(() => this.#shared(this.key).findLast((copy) => copy.closed && copy.sharedKey !== this.sharedKey));
  }

  // Make a copy the one that this tab opens next.
  adopt(copy) {
    this.dropped = true;
    sessionStorage.setItem(this.key, JSON.stringify(copy));
  }

  #shared(key) {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(`${key}:`));
    return names.sort().map((name) => JSON.parse(localStorage.getItem(name)));
  }

  fill(values, except) {
    for (const field of this.fields) {
      const value = values[field.name];
      if (value === undefined || except.includes(field.name)) continue;
      if (field.type === "checkbox") field.checked = value;
      else if (field.type === "radio") field.checked = field.value === value;
      else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
    }
  }

  drop() {
    this.dropped = true;
    this.#attempt(() => {
      sessionStorage.setItem(this.key, "null"); // not absent, or this tab would take up another's work
      localStorage.removeItem(this.sharedKey);
    });
  }

  #attempt(use) {
    try {
      return use();
    } catch {
      return false;
    }
  }
}
