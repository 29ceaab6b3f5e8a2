// The small pieces that every view is made of.

/** @import { Child } from "../dom.js" */
/** @import { Range } from "../model.js" */
import { MissingKey } from "../api.js";
import { fill, h, isolated, link } from "../dom.js";
import { count, length, size, span } from "../format.js";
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
  return h("p", { class: "problem", role: "alert" }, isolated(message));
}

/** @param {unknown} error */
export function failure(error) {
  if (error instanceof MissingKey) return keyNotice(error.message);
  return problem(error instanceof Error ? error.message : String(error));
}

/** All that a view has to say. @param {string} title @param {Child[]} lines */
export function notice(title, ...lines) {
  const hints = lines.map((line) => line && hint(line));
  return h("div", "card notice", h("h2", {}, title), hints);
}

/** Stands for what is encrypted with a key that was not given. @param {string} [cause] */
export function keyNotice(cause) {
  const remedy =
    "The column is encrypted. To see it, give lamella explore its key with --key-file.";
  return notice("Needs its key", remedy, cause);
}

export function keyTag() {
  return tag("needs its key", "warn");
}

/** @param {Child} text @param {"good" | "warn" | "bad" | "plain"} [tone] */
export function tag(text, tone = "plain") {
  return h("span", `tag ${tone}`, text);
}

/** A name or a value from the file, on one line. @param {string | null | undefined} text */
export function value(text) {
  if (text === null || text === undefined) return null;
  const attributes = { class: "value", title: text.length > 24 && text };
  const element = h("bdi", attributes, text.replaceAll("\n", "↵"));
  element.classList.toggle("blank", element.textContent.trim() === "");
  return element;
}

/** A list, a struct or a map, on one line. @param {string} json */
export function nestedValue(json) {
  return h("span", { class: "value", title: json.length > 24 && json }, isolated(json));
}

/** A link to some rows, which are numbered through the file. @param {?Range} rows */
export function rowsLink(rows) {
  return rows && length(rows) > 0 ? link(address("data", { row: rows.start }), span(rows)) : null;
}

/** A link to some bytes of the file. @param {?Range} bytes @param {Child} [text] */
export function bytesLink(bytes, text) {
  if (!bytes) return null;
  const href = address("bytes", { at: bytes.start, length: length(bytes) });
  return link(href, text ?? `${size(length(bytes))} at ${count(bytes.start)}`);
}

/** Holds the place of something slow, so that the rest need not wait. @param {Promise<Child>} content */
export function later(content, message = "") {
  return filledBy(content.catch(failure), h("div", "later", message && hint(message)));
}

/** The same for a few words within a line. @param {Promise<Child>} content */
export function soon(content) {
  const orUnknown = content.catch(() => "unknown");
  return filledBy(orUnknown, h("span"));
}

/** @param {Promise<Child>} content @param {HTMLElement} holder */
function filledBy(content, holder) {
  holder.ariaBusy = "true";
  content.then((ready) => {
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
    fill(holder, later(content(), "Reading…"));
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
