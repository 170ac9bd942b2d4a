// Runs in a page before its own scripts. It opens tabs and accordions one by one, and those within them, and keeps a
// copy of what each showed, since opening the next may take that out of the page again.
globalThis.specproofUnfold = (() => {
  const TABS = '[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill], [data-bs-toggle=pill]';
  const FOLDS = '[aria-expanded]:not([aria-haspopup], [aria-haspopup] *, [role=combobox], summary)';
  const MORE = /^(?:show|view|see|expand)\b.{0,20}\b(?:more|all|full|spec\w*|details)\b.{0,30}$/i;
  const MENUS = 'nav:not(main nav, :has([role=tab])), body > header, body > footer, [role=menu], [role=dialog]';
  const DROPPED = 'script:not([type*="ld+json"]), style, link:not([rel=canonical]), noscript, meta[charset], meta[http-equiv]';
  const HEADINGS = 'h1, h2, h3, h4, h5, h6';
  const DEEPEST = 4;
  const blank = document.implementation.createHTMLDocument();
  let changes = 0;
  let clicksLeft = 0;

  new MutationObserver(() => changes++).observe(document, {childList: true, characterData: true, subtree: true});

  const words = node => node.textContent.replace(/\s+/g, ' ').trim();
  const childrenOf = node => node.assignedNodes?.().length ? node.assignedNodes() : [...(node.shadowRoot ?? node).childNodes];
  const below = node => childrenOf(node).filter(child => child instanceof Element).flatMap(child => [child, ...below(child)]);
  const levelOf = heading => Number(heading.tagName[1]);
  const barOf = tab => tab.closest('[role=tablist]') ?? tab.parentElement;

  // Adds to the page where it stands, and takes nothing away.
  const isReveal = element => element.matches('details:not([open]) > summary') ||
    (element.matches('button') && !element.matches(`${TABS}, ${FOLDS}`) && MORE.test(words(element)));

  function namedPanel(control) {
    const names = ['aria-controls', 'data-bs-target', 'data-target', 'href'].map(name => control.getAttribute(name) ?? '');
    return names.map(name => control.getRootNode().getElementById?.(name.replace(/^#/, ''))).find(Boolean);
  }

  function guessedPanel(control) {
    if (control.matches(TABS)) {
      const near = below(barOf(control).parentElement ?? document.body);
      return near.find(each => each.matches('[role=tabpanel]') && each.checkVisibility()) ?? barOf(control).nextElementSibling;
    }
    return control.matches('[aria-expanded=true]') && (control.nextElementSibling ?? control.parentElement?.nextElementSibling);
  }

  function panelOf(control) {
    const panel = control && (namedPanel(control) ?? guessedPanel(control));
    return panel && !panel.contains(control) ? panel : null;
  }

  // The controls of a part of the page, but not those in their panels. A framework may draw a control anew after each
  // click, so each is also known by its words and its turn among its like.
  function controlsIn(root) {
    const every = (root ? below(root) : []).filter(each => (each.matches(`${TABS}, ${FOLDS}`) || isReveal(each)) && !each.closest(MENUS));
    const inner = new Set([...new Set(every.map(panelOf))].filter(Boolean).flatMap(below));
    const counts = new Map();
    return every.filter(control => !inner.has(control)).map(control => {
      const title = words(control);
      counts.set(title, (counts.get(title) ?? 0) + 1);
      return {control, title, key: `${counts.get(title)} ${title}`};
    });
  }

  function click(control) {
    clicksLeft--;
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
      control.dispatchEvent(new MouseEvent(type, {bubbles: true, composed: true}));
    }
    control.click();
  }

  // A copy of the part that `locate` finds, with everything open. It yields whenever the page must settle.
  function* unfolded(locate, depth) {
    const [done, parts] = [new Set(), []];
    for (let next; clicksLeft > 0 && (next = controlsIn(locate()).find(each => !done.has(each.key) && !done.has(each.control)));) {
      const {control, title, key} = next;
      const [path, reveals] = [location.pathname, isReveal(control)];
      done.add(key).add(control);
      if (control.matches(TABS) || !control.matches('[aria-expanded=true]')) yield click(control);
      if (reveals && location.pathname !== path) yield history.back();
      const present = () => control.isConnected ? control : controlsIn(locate()).find(each => each.key === key)?.control;
      const panel = () => panelOf(present());
      if (!reveals && panel()) {
        const content = depth < DEEPEST ? yield* unfolded(panel, depth + 1) : copy(panel(), new Map());
        parts.push({present, title, content, panel: panel(), text: panel() && words(panel())});
      }
    }
    return locate() ? assembled(locate(), parts) : blank.createElement('div');
  }

  function copy(node, copies) {
    const made = node instanceof HTMLSlotElement ? blank.createDocumentFragment() : blank.importNode(node, false);
    if (node instanceof Element) {
      made.append(...childrenOf(node).filter(child => !child.matches?.(DROPPED)).map(child => copy(child, copies)));
      copies.set(node, made);
    }
    return made;
  }

  // Each panel stands once, under its control's words.
  function assembled(root, parts) {
    const [copies, last, tabs] = [new Map(), new Map(), []];
    const whole = copy(root, copies);
    for (const {present, title, content, panel, text} of parts) {
      const control = present();
      const button = copies.get(control);
      if (!button || !words(content)) continue;
      const isTab = control.matches(TABS);
      const section = blank.createElement('section');
      section.append(...(content.matches?.('table, dl, ul, ol') ? [content] : content.childNodes));
      section.firstElementChild?.removeAttribute('hidden');
      for (const old of [panel, panelOf(control)]) {
        if (old && (isTab || old === namedPanel(control) || words(old) === text)) copies.get(old)?.remove?.();
      }
      const bar = (isTab ? copies.get(barOf(control)) : button.closest(HEADINGS)) ?? button;
      (last.get(bar) ?? (bar === whole ? button : bar)).after(section);
      last.set(bar, section);
      if (isTab) tabs.push({section, title, button});
    }
    const outer = [...whole.querySelectorAll(HEADINGS)].filter(heading => !tabs.some(tab => tab.section.contains(heading)));
    for (const {section, title, button} of tabs) {
      const above = outer.findLast(heading => heading.compareDocumentPosition(section) & Node.DOCUMENT_POSITION_FOLLOWING);
      entitle(section, title, (above ? levelOf(above) : 1) + 1);
      button.remove();
    }
    return whole;
  }

  // A tab often names a product, so its own headings must rank below its name.
  function entitle(section, title, level) {
    const heading = rank => blank.createElement(`h${Math.min(rank, 6)}`);
    const inner = [...section.querySelectorAll(HEADINGS)];
    const shift = level + 1 - Math.min(...inner.map(levelOf));
    for (const old of shift > 0 ? inner : []) {
      const lowered = heading(levelOf(old) + shift);
      lowered.append(...old.childNodes);
      old.replaceWith(lowered);
    }
    section.insertBefore(heading(level), section.firstChild).textContent = title;
  }

  function* drawn(clicks) {
    clicksLeft = clicks;
    const page = yield* unfolded(() => document.documentElement, 0);
    page.querySelectorAll('details').forEach(details => details.setAttribute('open', ''));
    const charset = blank.createElement('meta');
    charset.setAttribute('charset', 'utf-8');
    page.querySelector('head')?.prepend(charset);
    return {html: `<!doctype html>\n${page.outerHTML}`, is_whole: clicksLeft > 0};
  }

  let steps;
  // Nothing, until the page is drawn.
  const step = clicks => (steps ??= drawn(clicks)).next().value ?? null;

  async function scroll() {
    for (let top = 0; top < Math.min(document.documentElement.scrollHeight, 40000); top += innerHeight) {
      scrollTo(0, top);
      await new Promise(resolve => setTimeout(resolve, 40));
    }
  }

  return {changes: () => changes, step, scroll};
})();
