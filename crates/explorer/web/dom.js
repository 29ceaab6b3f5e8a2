// Building the page. A string only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {{length: number, [index: number]: Child} & Iterable<Child>} Children */

/** Controls, and the marks that turn the text around them back to front. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** What takes no room. Among other characters it has a purpose, such as joining emoji. */
const WEIGHTLESS = /\p{Default_Ignorable_Code_Point}/gu;
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** A quoted string, or else a name or a value that stands between punctuation. */
const TOKEN = /("(?:[^"\\]|\\.)*"|[^\s"[\]{}:,][^"[\]{}:,]*)/u;

/** `text`, with escapes for what could not be seen. @param {string} text */
export function visible(text) {
  const escape = (/** @type {string} */ it) => `\\u{${it.codePointAt(0)?.toString(16)}}`;
  const isBlank = text.replace(WEIGHTLESS, "").trim() === "";
  return (isBlank ? text.replace(WEIGHTLESS, escape) : text).replace(INVISIBLE, escape);
}

/**
 * A record or a message, left to right. Each name and value in it keeps its own direction, so that
 * Hebrew or Arabic ones do not change places with each other or with the punctuation.
 * @param {string} text
 * @returns {Child}
 */
export function isolated(text) {
  if (!RIGHT_TO_LEFT.test(text)) return text;
  const pieces = text.split(TOKEN);
  return pieces.map((piece) => (RIGHT_TO_LEFT.test(piece) ? h("bdi", {}, piece) : piece));
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (child === null || child === undefined || child === false) return [];
  if (child instanceof Node) return [child];
  return typeof child === "object" ? [...child].flatMap(nodes) : [visible(String(child))];
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
}

/**
 * An element. An attribute that is `false`, null or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | null | undefined> | string} [attributes] Or a class.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if ((value ?? false) !== false) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

/**
 * The content security policy forbids the `style` attribute, so geometry goes in as variables.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, number>} variables
 */
export function shaped(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** @param {string} href @param {Child[]} children */
export function link(href, ...children) {
  return h("a", { href }, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Scrolls the pane that holds `element`, and not the page, until it shows. @param {Element} element */
export function reveal(element) {
  const pane = element.closest(".pane");
  if (!pane) return;
  const inner = element.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

/** Runs `action` once what is being built is on the page. @param {HTMLElement} element @param {() => void} action */
export function whenShown(element, action) {
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return;
    observer.disconnect();
    action();
  });
  observer.observe(element);
}

/** Waits until nothing in `element` is loading. @param {HTMLElement} element @returns {Promise<void>} */
export function whenIdle(element) {
  return new Promise((resolve) => {
    const check = () => {
      if (element.querySelector('[aria-busy="true"]')) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(check);
    observer.observe(element, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    check();
  });
}
