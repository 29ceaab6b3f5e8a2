// Moving about without a mouse.

const FOCUSABLE = "a[href], button, input, [tabindex]";

/**
 * Makes the links and buttons in `container` one stop of the Tab key. The arrows move among them.
 * @template {HTMLElement} E
 * @param {E} container
 */
export function roving(container) {
  const items = /** @type {HTMLElement[]} */ ([...container.querySelectorAll("a[href], button")]);
  /** @param {?EventTarget | undefined} stop */
  const stopAt = (stop) => {
    for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  };
  stopAt(items.find((item) => item.hasAttribute("aria-current")) ?? items[0]);
  container.addEventListener("focusin", (event) => stopAt(event.target));
  container.addEventListener("keydown", (event) => {
    const at = items.indexOf(/** @type {HTMLElement} */ (event.target));
    const moves = {
      ArrowLeft: () => items[at - 1],
      ArrowRight: () => items[at + 1],
      ArrowUp: () => inNextRow(items[at], items.slice(0, at).reverse()),
      ArrowDown: () => inNextRow(items[at], items.slice(at + 1)),
      Home: () => items[0],
      End: () => items.at(-1),
    };
    if (at < 0 || isChord(event) || !(event.key in moves)) return;
    event.preventDefault();
    moves[/** @type {keyof typeof moves} */ (event.key)]()?.focus();
  });
  return container;
}

/** The nearest of `others` in the same column of a table. @param {Element} item @param {HTMLElement[]} others */
function inNextRow(item, others) {
  return others.find((other) => other.closest("td")?.cellIndex === item.closest("td")?.cellIndex);
}

/** @param {KeyboardEvent} event */
export function isChord(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

/**
 * A key presses the element whose `aria-keyshortcuts` names it, or gives a text box the focus. In a
 * text box, keys are text, and Escape leaves it.
 */
export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    if (isChord(event)) return;
    if (event.target instanceof HTMLInputElement) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    if (target instanceof HTMLInputElement) target.focus();
    else target.click();
  });
}

/** The `data-key` or the address of what has the focus within `parent`. @param {HTMLElement} parent */
export function focusKey(parent) {
  const focused = document.activeElement;
  return focused && parent.contains(focused) ? keyOf(focused) : null;
}

/** Gives the focus to the element that has this `focusKey`, and returns it. @param {HTMLElement} parent @param {?string} key */
export function restoreFocus(parent, key) {
  const candidates = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(FOCUSABLE)]);
  const heir = candidates.find((it) => key !== null && keyOf(it) === key);
  heir?.focus({ preventScroll: true });
  return heir;
}

/** @param {Element} element */
function keyOf(element) {
  return element.getAttribute("data-key") ?? element.getAttribute("href");
}

/**
 * Lets `redraw` replace what is in `parent`, and hands the focus to the element that took the place
 * of the focused one.
 * @param {HTMLElement} parent
 * @param {() => void} redraw
 */
export function keepingFocus(parent, redraw) {
  const before = document.activeElement;
  const hadFocus = parent.contains(before);
  const key = focusKey(parent);
  redraw();
  if (!hadFocus) return;
  const heir = restoreFocus(parent, key);
  if (!heir) (parent.querySelector("h2") ?? parent).focus({ preventScroll: true });
  if (heir instanceof HTMLInputElement && before instanceof HTMLInputElement) {
    heir.setSelectionRange(before.selectionStart, before.selectionEnd);
  }
}
