// Runs in a page before its own scripts. It opens tabs and accordions one by one, and keeps what each showed,
// since opening the next may take that out of the page again.
globalThis.specproofUnfold = (() => {
  const TABS = '[role=tab], [data-toggle=tab], [data-bs-toggle=tab]';
  const FOLDED = '[aria-expanded=false]:not([aria-haspopup], [aria-haspopup] *), details:not([open]) > summary';
  const MENUS = 'nav:not(main nav, :has([role=tab])), body > header, body > footer, [role=menu], [role=dialog]';
  const DROPPED = 'script:not([type*="ld+json"]), style, link:not([rel=canonical]), noscript, meta[charset], meta[http-equiv]';
  const clicked = new Set();
  const shown = [];
  let opened = null;
  let changes = 0;

  new MutationObserver(() => changes++).observe(document, {childList: true, characterData: true, subtree: true});

  const words = node => node.textContent.replace(/\s+/g, ' ').trim();
  const find = (selector, root = document) => [...root.querySelectorAll('*')].flatMap(element => [
    ...(element.matches(selector) ? [element] : []),
    ...(element.shadowRoot ? find(selector, element.shadowRoot) : []),
  ]);

  // A framework may draw a control anew after each click, so it is known by its words and its turn among its like.
  function controls() {
    const counts = new Map();
    return find(`${TABS}, ${FOLDED}, [aria-expanded=true], summary`).map(control => {
      const name = words(control);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return {control, key: `${counts.get(name)} ${name}`};
    });
  }

  function panelOf(control) {
    const named = control.getRootNode().getElementById?.(control.getAttribute('aria-controls'));
    if (named) return named;
    if (control.matches('summary')) return control.parentElement;
    if (!control.matches(TABS)) return control.nextElementSibling ?? control.parentElement?.nextElementSibling;
    const bar = control.closest('[role=tablist]') ?? control.parentElement;
    const panel = find('[role=tabpanel]', bar.parentElement).find(each => each.checkVisibility());
    return panel ?? bar.nextElementSibling;
  }

  function copy(node) {
    if (node instanceof HTMLSlotElement && node.assignedNodes().length) {
      const slotted = document.createDocumentFragment();
      slotted.append(...node.assignedNodes().map(copy));
      return slotted;
    }
    const made = blank.importNode(node, false);
    if (node instanceof Element) {
      made.append(...[...(node.shadowRoot ?? node).childNodes].filter(child => !child.matches?.(DROPPED)).map(copy));
      copies.set(node, made);
    }
    return made;
  }
  const blank = document.implementation.createHTMLDocument();
  let copies = new Map();

  function remember() {
    const control = opened && controls().find(each => each.key === opened)?.control;
    const panel = control && panelOf(control);
    if (panel && words(copy(panel))) shown.push({key: opened, title: words(control), content: copy(panel)});
    opened = null;
  }

  function clickNext() {
    remember();
    const next = controls().find(({control, key}) =>
      !clicked.has(key) && control.matches(`${TABS}, ${FOLDED}`) && !control.closest(MENUS));
    if (!next) return false;
    clicked.add(opened = next.key);
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
      next.control.dispatchEvent(new MouseEvent(type, {bubbles: true, composed: true}));
    }
    next.control.click();
    return true;
  }

  // Each panel stands once, under its control's words, where the controls' panels were.
  function html() {
    remember();
    copies = new Map();
    const page = copy(document.documentElement);
    const present = new Map(controls().map(({control, key}) => [key, control]));
    const last = new Map();
    for (const {key, title, content} of shown) {
      const control = present.get(key);
      const [button, panel] = [copies.get(control), copies.get(control && panelOf(control))];
      const isTab = control?.matches(TABS);
      if (!button || control.matches('summary')) continue;
      const bar = isTab ? copies.get(control.closest('[role=tablist]') ?? control.parentElement) : button.closest('h1, h2, h3, h4, h5, h6') ?? button;
      const section = blank.createElement('section');
      if (isTab) section.appendChild(blank.createElement('h2')).textContent = title;
      section.append(...(content.matches('table, dl, ul, ol') ? [content] : content.childNodes));
      if (panel && !panel.contains(button) && (isTab || words(panel) === words(section))) panel.remove();
      (last.get(bar) ?? bar).after(section);
      last.set(bar, section);
      if (isTab) button.remove();
    }
    page.querySelectorAll('details').forEach(details => details.setAttribute('open', ''));
    const charset = blank.createElement('meta');
    charset.setAttribute('charset', 'utf-8');
    page.querySelector('head')?.prepend(charset);
    return `<!doctype html>\n${page.outerHTML}`;
  }

  async function scroll() {
    for (let top = 0; top < Math.min(document.documentElement.scrollHeight, 40000); top += innerHeight) {
      scrollTo(0, top);
      await new Promise(resolve => setTimeout(resolve, 40));
    }
  }

  return {changes: () => changes, clickNext, html, scroll};
})();
