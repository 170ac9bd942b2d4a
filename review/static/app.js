// Keyboard triage. Every action is also a plain link or form, so the app works without this file.
"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const ticked = () => all("#queue input[name=target]:checked");

// The queue: the current row's finding is shown in the pane beside it.

let loading = null;
// A key that was pressed before the pane had come.
let waitingKey = null;

function select(row) {
  one("#queue [aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", row.dataset.address);
  loadPane(row);
}

async function loadPane(row) {
  const pane = one("#pane");
  // The old finding's buttons must not be pressed while the new one is on its way.
  pane.inert = true;
  waitingKey = null;
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const html = await fetch(row.dataset.pane, { signal })
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  if (signal.aborted) return;
  if (html === null) return location.reload();
  pane.innerHTML = html;
  pane.scrollTop = 0;
  pane.inert = false;
  if (waitingKey) press(waitingKey);
  waitingKey = null;
}

function move(step) {
  const rows = all("#queue li");
  const row = rows[rows.indexOf(one("#queue [aria-current]")) + step];
  if (row) select(row);
  else one(step > 0 ? "a[rel=next]" : "a[rel=prev]")?.click();
}

function tick(boxes) {
  const state = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = state;
  countTicked();
}

function countTicked() {
  const count = ticked().length;
  if (!one("#bulk")) return;
  one("#ticked").textContent = count ? `${count} selected` : "Select all";
  one("#all").checked = count > 0 && count === all("#queue input[name=target]").length;
}

// Decisions: a button with `data-ask` first asks for the reason.

function ask(button) {
  const dialog = one("#ask");
  const { reason, who } = one("form", dialog).elements;
  const several = button.form.id === "bulk";
  one("h2", dialog).textContent = button.dataset.ask;
  one(".about", dialog).textContent = several ? `${ticked().length} selected` : button.form.dataset.about;
  reason.value = button.dataset.reason ?? "";
  who.value = localStorage.getItem("who") || who.defaultValue;
  one("form", dialog).onsubmit = () => {
    localStorage.setItem("who", who.value);
    for (const { name, value } of [reason, who]) {
      button.form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    button.form.requestSubmit(button);
  };
  dialog.showModal();
  reason.select();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (document.body.classList.contains("saving")) return event.preventDefault();
  if (event.submitter?.dataset.ask && !form.elements.reason) {
    event.preventDefault();
    return ask(event.submitter);
  }
  if (form.elements.who) localStorage.setItem("who", form.elements.who.value);
  document.body.classList.add("saving");
});

// Keys. A control with `data-key` is pressed by that key; ticked rows come before the current one.

function press(key) {
  if (one("dialog[open]")) return;
  const scopes = [ticked().length ? one("#bulk") : null, one("#pane"), one(".verdict"), document];
  const controls = scopes.map((scope) => scope && one(`[data-key="${CSS.escape(key)}"]`, scope));
  const control = controls.find(Boolean);
  // Nothing is decided unseen: where the pane has no room, the finding is opened first.
  if (control?.closest("#pane") && !one("#pane").offsetParent) KEYS.o();
  else control?.click();
}

function scrollPane(direction) {
  one("#pane").scrollBy({ top: direction * one("#pane").clientHeight * 0.8 });
}

const PANE_KEYS = { PageDown: () => scrollPane(1), PageUp: () => scrollPane(-1) };

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  x: () => tick(all("#queue [aria-current] input")),
  "*": () => tick(all("#queue input[name=target]")),
  o: () => one("#queue [aria-current] a")?.click(),
  "/": () => one("input[type=search]")?.select(),
  "?": () => one("#keys").showModal(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  if (document.body.classList.contains("saving")) return;
  // A dialog's field keeps the focus for a moment after the dialog has closed.
  if (event.target.matches("main input:not([type=checkbox]), main select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (waitingKey) {
    // What follows is meant for the dialog that this key will open.
    if (event.key === "Escape") waitingKey = null;
    return event.preventDefault();
  }
  const key = event.key === "Enter" && event.target === document.body ? "o" : event.key;
  if (key in KEYS) KEYS[key]();
  else if (key in PANE_KEYS && one("#pane")?.offsetParent) PANE_KEYS[key]();
  else if (!/^[a-z1-9]$/.test(key)) return;
  else if (one("#pane")?.inert) waitingKey = key;
  else press(key);
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const row = event.target.closest("#queue a")?.closest("li");
  const byPointer = event.detail > 0 && !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (row && byPointer && one("#pane").offsetParent) {
    event.preventDefault();
    select(row);
    document.activeElement.blur();
  }
  if (event.target.closest("#help")) KEYS["?"]();
  if (event.target.closest("[data-close]")) event.target.closest("dialog").close();
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "all") KEYS["*"]();
  else if (target.name === "target") countTicked();
  else if (target.matches(".filters select")) target.form.requestSubmit();
});

window.addEventListener("pageshow", () => {
  // Back may restore a page whose forms were already answered.
  if (document.body.classList.contains("saving")) location.reload();
  for (const who of all("main input[name=who]")) who.value = localStorage.getItem("who") || who.value;
  // The server never sees the end of a shared link that names a place on the page.
  for (const back of all("[action='/sign-in'] [name=back]")) back.value += location.hash;
  one("#queue [aria-current]")?.scrollIntoView({ block: "nearest" });
  countTicked();
});
