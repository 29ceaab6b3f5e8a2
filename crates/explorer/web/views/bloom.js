// Asking a column's Bloom filters about one value.

/** @import { HashProbe, Probe } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file } from "../api.js";
import { h, link } from "../dom.js";
import { count, plural } from "../format.js";
import { bytesLink, facts, failure, hint, section, tag, textBox, value } from "../parts/blocks.js";
import { withPicker } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";

const VERDICTS = /** @type {const} */ ({
  absent: ["certainly absent", "good"],
  maybe: ["may be present", "warn"],
  unknown: ["cannot tell", "plain"],
});

/** @param {Place} place */
export async function bloom(place) {
  const [first] = (await ask("bloom-leaves", { count: 1 })).items;
  if (!first) {
    const why =
      "A writer adds them on request, to skip row groups by equality where min and max cannot.";
    return h("div", "card notice", h("h2", {}, "The file has no Bloom filters"), hint(why));
  }
  const column = place.number("column") ?? first.column ?? 0;
  return withPicker(place, column, probe(place, column).catch(failure), "bloom-leaves");
}

/** @param {Place} place @param {number} column */
async function probe(place, column) {
  const [summary] = (await ask("columns", { start: column, count: 1 })).items;
  if (!summary) return hint("There is no such column.");
  const title = ["Bloom filters of ", value(summary.name)];
  const text = place.text("value");
  const field = {
    label: "Value",
    text,
    example: summary.statistics.min?.text ?? "A value",
    button: "Probe",
  };
  const groups = plural(file.overview?.row_groups ?? 0, "row group");
  return [
    section(
      title,
      h("span", "muted", `in ${count(summary.bloom_filters)} of ${groups}`),
      textBox(field, (value) => place.with({ value })),
    ),
    text
      ? await ask("bloom", { column, value: text }).then((it) => answers(place, it), failure)
      : hint(
          "A value's hash picks one block of a filter, and one bit in each of its eight words. If any of them is 0, the value is not in the row group.",
        ),
  ];
}

/** @param {Place} place @param {Probe[]} probes */
function answers(place, probes) {
  const chosen = probes[place.number("group") ?? 0] ?? probes[0];
  const paging = new Paging(place, "from", 12, chosen.row_group);
  const dots = (/** @type {HashProbe} */ { bits }) =>
    h(
      "span",
      "word",
      bits.map(({ set }) => h("i", `asked ${set ? "set" : "clear"}`, Number(set))),
    );
  const content = table(
    paging.slice(probes),
    [
      [
        "Row group",
        (it) => link(place.with({ group: it.row_group }), `Row group ${count(it.row_group)}`),
      ],
      ["Verdict", (it) => tag(VERDICTS[it.verdict][0], VERDICTS[it.verdict][1])],
      ["The eight bits", (it) => it.reason ?? it.hashes.map(dots), "grow"],
    ],
    (it) => it === chosen && "chosen",
  );
  const absent = probes.filter((it) => it.verdict === "absent").length;
  return [
    section(
      `${count(absent)} of ${plural(probes.length, "row group")} ruled out`,
      paging.controls("row groups", probes.length),
      content,
    ),
    chosen.hashes.map((it) =>
      section(`The block in row group ${count(chosen.row_group)}`, null, block(it)),
    ),
  ];
}

/** @param {HashProbe} probe */
function block({ hash, block, blocks, bytes, bits }) {
  const words = bits.map(({ word, bit, set }, at) => {
    const cells = [...word.toString(2).padStart(32, "0")].map((digit, place) =>
      h("i", `${31 - place === bit ? "asked" : ""} ${digit === "1" ? "set" : "clear"}`, digit),
    );
    const verdict = h("span", "muted", `bit ${bit} is ${set ? "set" : "clear"}`);
    return h("div", "word", h("span", "muted", `word ${at}`), cells, verdict);
  });
  return [
    facts({
      xxHash64: h("code", {}, hash),
      Block: `${count(block)} of ${count(blocks)}`,
      Stored: bytesLink(bytes),
    }),
    h("div", "card scroll block", words),
  ];
}
