// Asking a column's Bloom filters about one value.

/** @import { HashProbe, Probe } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file, needsKey } from "../api.js";
import { h, link } from "../dom.js";
import { count, plural } from "../format.js";
import { bytesLink, facts, failure, hint, keyNotice, notice } from "../parts/blocks.js";
import { section, tag, textBox, value } from "../parts/blocks.js";
import { withPicker } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";

const VERDICTS = /** @type {const} */ ({
  absent: ["certainly absent", "good"],
  maybe: ["may be present", "warn"],
  unknown: ["cannot tell", "plain"],
  needs_key: ["needs its key", "warn"],
});

/** @param {Place} place */
export async function bloom(place) {
  const [first] = (await ask("bloom-leaves", { count: 1 })).items;
  if (!first) {
    const why =
      "A writer adds them on request, to skip row groups by equality where min and max cannot.";
    return notice("The file has no Bloom filters", why);
  }
  const column = place.number("column") ?? first.column ?? 0;
  return withPicker(place, column, probe(place, column).catch(failure), "bloom-leaves");
}

/** @param {Place} place @param {number} column */
async function probe(place, column) {
  if (needsKey(column)) return keyNotice();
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
          "Write a value as Data shows it, or as in SQL: '' is the empty string. ",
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
      ["The eight bits", (it) => it.reason ?? it.hashes.map(dots), "grow eight-bits"],
    ],
    (it) => it === chosen && "chosen",
  );
  const absent = probes.filter((it) => it.verdict === "absent").length;
  return [
    hashed(probes),
    section(
      `${count(absent)} of ${plural(probes.length, "row group")} ruled out`,
      paging.controls("row groups", probes.length),
      content,
    ),
    chosen.hashes.map((it) =>
      section(
        [`The block in row group ${count(chosen.row_group)} for `, value(it.value)],
        null,
        block(it),
      ),
    ),
  ];
}

/** What was looked for, which is the same in every filter. @param {Probe[]} probes */
function hashed(probes) {
  const hashes = probes.find((it) => it.hashes.length > 0)?.hashes;
  if (!hashes) return null;
  const content = table(hashes, [
    ["Value", (it) => value(it.value)],
    ["Its stored bytes", (it) => value(it.hashed), "code grow"],
    ["xxHash64", (it) => it.hash, "code"],
  ]);
  const several = "What was typed can be read or stored in several ways, and each is looked for.";
  return section("What was hashed", null, content, hashes.length > 1 && hint(several));
}

/** @param {HashProbe} probe */
function block({ block, blocks, bytes, bits }) {
  const words = bits.map(({ word, bit, set }, at) => {
    const cells = [...word.toString(2).padStart(32, "0")].map((digit, place) =>
      h("i", `${31 - place === bit ? "asked" : ""} ${digit === "1" ? "set" : "clear"}`, digit),
    );
    const verdict = h("span", "muted", `bit ${bit} is ${set ? "set" : "clear"}`);
    return h("div", "word", h("span", "muted", `word ${at}`), cells, verdict);
  });
  return [
    facts({
      Block: `${count(block)} of ${count(blocks)}`,
      Stored: bytesLink(bytes),
    }),
    h("div", "card scroll block", words),
  ];
}
