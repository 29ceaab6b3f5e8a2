// A line of an outline: a field of a Thrift struct, or a part of a page.

/** @import { Child } from "../dom.js" */
import { h, shaped } from "../dom.js";
import { length, size } from "../format.js";
import { value } from "./blocks.js";

/**
 * @param {HTMLElement} line A link or a button.
 * @param {{depth: number, name: Child, subject?: ?string, text: ?string, bits: import("../model.js").Range}} content
 */
export function treeLine(line, { depth, name, subject, text, bits }) {
  const extent = length(bits) % 8 ? `${length(bits)} bits` : size(length(bits) / 8);
  line.classList.add("line");
  line.append(h("span", "name", name));
  if (typeof subject === "string") line.append(h("span", "subject", value(subject)));
  line.append(h("span", "text", value(text)), h("span", "extent", extent));
  return shaped(line, { depth });
}
