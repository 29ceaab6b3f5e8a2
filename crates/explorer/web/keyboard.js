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
  const stopAt = (stop) => items.forEach((item) => (item.tabIndex = item === stop ? 0 : -1));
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

/** A key presses the element whose `aria-keyshortcuts` names it, or gives a text box the focus. */
export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    if (isChord(event) || event.target instanceof HTMLInputElement) return;
    const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    if (target instanceof HTMLInputElement) target.focus();
    else target.click();
  });
}

/**
 * Lets `redraw` replace what is in `parent`, and hands the focus to the element that took the place
 * of the focused one: that with the same `data-key` or address.
 * @param {HTMLElement} parent
 * @param {() => void} redraw
 */
export function keepingFocus(parent, redraw) {
  const before = document.activeElement;
  const hadFocus = parent.contains(before);
  redraw();
  if (!hadFocus || !before) return;
  const name = before.hasAttribute("data-key") ? "data-key" : "href";
  const candidates = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(FOCUSABLE)]);
  const key = before.getAttribute(name);
  const heir = candidates.find((it) => key !== null && it.getAttribute(name) === key);
  (heir ?? parent.querySelector("h2") ?? parent).focus({ preventScroll: true });
  if (heir instanceof HTMLInputElement && before instanceof HTMLInputElement) {
    heir.setSelectionRange(before.selectionStart, before.selectionEnd);
  }
}
