// The small pieces that every view is made of.

/** @import { Child } from "../dom.js" */
/** @import { Range } from "../model.js" */
import { fill, h, link } from "../dom.js";
import { count, length, size } from "../format.js";
import { address } from "../place.js";

/** @param {Child} title @param {Child} tools What stands beside the title. @param {Child[]} content */
export function section(title, tools, ...content) {
  const heading = h("div", "heading", h("h2", { tabindex: -1 }, title), h("div", "tools", tools));
  return h("section", {}, heading, content);
}

/** Named values side by side. Those with nothing to show are left out. @param {Record<string, Child>} values */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  const pairs = given.map(([name, it]) => h("div", {}, h("dt", {}, name), h("dd", {}, it)));
  return h("dl", "facts", pairs);
}

/** @param {Child[]} text */
export function hint(...text) {
  return h("p", "hint", text);
}

/** @param {string} message */
export function problem(message) {
  return h("p", { class: "problem", role: "alert" }, message);
}

/** @param {unknown} error */
export function failure(error) {
  return problem(error instanceof Error ? error.message : String(error));
}

/** @param {Child} text @param {"good" | "warn" | "bad" | "plain"} [tone] */
export function tag(text, tone = "plain") {
  return h("span", `tag ${tone}`, text);
}

/** A name or a value from the file, on one line. @param {string | null | undefined} text */
export function value(text) {
  if (text === null || text === undefined) return null;
  return h("bdi", { class: "value", title: text.length > 24 && text }, text.replaceAll("\n", "↵"));
}

/** A link to some bytes of the file. @param {?Range} bytes @param {Child} [text] */
export function bytesLink(bytes, text) {
  if (!bytes) return null;
  const href = address("bytes", { at: bytes.start, length: length(bytes) });
  return link(href, text ?? `${size(length(bytes))} at ${count(bytes.start)}`);
}

/** Holds the place of something slow, so that the rest need not wait. @param {Promise<Child>} content */
export function later(content, message = "Reading…") {
  const holder = h("div", { class: "later", "aria-busy": "true" }, hint(message));
  content.catch(failure).then((ready) => {
    fill(holder, ready);
    holder.ariaBusy = "false";
  });
  return holder;
}

/** Leaves something slow until it is scrolled into view. @param {() => Promise<Child>} content */
export function whenSeen(content) {
  const holder = h("div");
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((it) => it.isIntersecting)) return;
    observer.disconnect();
    fill(holder, later(content()));
  });
  observer.observe(holder);
  return holder;
}

/**
 * One line of text, which leads to another address.
 * @param {{label: string, text: string, example: string, button: string}} field
 * @param {(text: string) => string} target
 */
export function textBox({ label, text, example, button }, target) {
  const input = h("input", {
    value: text,
    placeholder: example,
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": label,
    "aria-keyshortcuts": "/",
    "data-key": label,
  });
  const submit = h("button", { "data-key": button }, button);
  const form = h("form", "text-box", input, submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = target(input.value);
  });
  return form;
}
