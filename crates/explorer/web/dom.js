// Building the page. A string only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {{length: number, [index: number]: Child} & Iterable<Child>} Children */

/** Controls, and the marks that turn the text around them back to front. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
export function visible(text) {
  return text.replace(INVISIBLE, (it) => `\\u{${it.charCodeAt(0).toString(16)}}`);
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
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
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
