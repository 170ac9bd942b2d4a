// The document as an editor. Without this file, each step is a link or a form that loads the whole page.
"use strict";

let lastAsked = null;

async function edit(address, { keepsFocus = false } = {}) {
  const editor = one("#editor");
  const asked = (lastAsked = new URL(address, location));
  editor.inert = true;
  const response = await fetch(`${asked.pathname}/editor${asked.search}`).catch(() => null);
  const html = response?.ok ? await response.text() : null;
  if (asked !== lastAsked) return;
  if (html === null) return location.assign(asked);
  editor.innerHTML = html;
  editor.inert = false;
  history.replaceState(null, "", asked);
  showSelection();
  if (keepsFocus) one("[name=scope]:checked", editor).focus();
}

function showSelection() {
  const ids = new Set(one("#editor .panel")?.dataset.selected.split(" "));
  for (const mark of all("[data-figure]")) mark.classList.toggle("selected", ids.has(mark.dataset.figure));
  const who = one("#editor [name=who]");
  if (who) who.value = localStorage.getItem("who") || who.value;
  const seed = CSS.escape(new URLSearchParams(location.search).get("figure"));
  (one(`.selected[data-figure="${seed}"]`) ?? one(".selected"))?.scrollIntoView({ block: "nearest" });
  // On a phone the keyboard would hide the document.
  if (matchMedia("(hover: hover)").matches) one("#editor :is([data-first], [name=reason])")?.select();
}

function addressOf(form, submitter) {
  return `${form.getAttribute("action")}?${new URLSearchParams([...new FormData(form, submitter)].filter(([, value]) => value))}`;
}

// A row's or a column's label, a caption and a heading each select what stands under them.
function labelled(element) {
  const marks = (root) => all("a[data-figure]", root);
  if (element.matches("caption")) return [marks(element.closest("table"))[0], "table"];
  if (element.matches(".heading")) {
    const follows = (other) => element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    const [mark, next] = [marks(document).find(follows), all(".block.heading").find(follows)];
    return [mark && !(next && next.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING) && mark, "section"];
  }
  const inRow = marks(element.closest("tr"))[0];
  if (inRow && !element.matches(".header")) return [inRow, "row"];
  const { left } = element.getBoundingClientRect();
  const isBelow = (mark) => Math.abs(mark.closest("td, caption").getBoundingClientRect().left - left) < 2;
  return [marks(element.closest("table")).find(isBelow), "column"];
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[data-figure], a[data-edit]");
  const label = event.target.closest(".grid :is(td, caption), .block.heading");
  if (event.target.closest("[data-shut]")) {
    event.preventDefault();
    history.replaceState(null, "", event.target.closest("a").href);
    one("#editor").replaceChildren();
    showSelection();
  } else if (link) {
    event.preventDefault();
    edit(link.getAttribute("href"));
  } else if (label && getSelection().isCollapsed) {
    const own = one("a[data-figure]", label);
    const [mark, scope] = own ? [own, "figure"] : labelled(label);
    if (!mark) return;
    const address = new URL(mark.getAttribute("href"), location);
    address.searchParams.set("scope", scope);
    edit(address);
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-edit]")) return;
  event.preventDefault();
  edit(addressOf(event.target, event.submitter));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#editor [name=scope]")) edit(addressOf(target.form), { keepsFocus: true });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !one("dialog[open]")) one("#editor [data-key=Escape]")?.click();
});

window.addEventListener("pageshow", showSelection);
