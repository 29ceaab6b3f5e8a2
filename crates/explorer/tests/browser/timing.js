// Prints how long the explorer takes on each file named: `node timing.js FILE...`.

import { launch, serve, settled } from "./harness.js";

const ROUNDS = 3;
/** In turn, each on what the last one showed. */
const CLICKS = {
  "row group": ".stretch.pages >> nth=-1",
  "chunk on the map": ".stretch.chunk >> nth=-1",
  "chunk in a list": "td:first-child a >> nth=-1",
  page: "td:first-child a >> nth=-1",
  value: ".entries button.values >> nth=-1",
  schema: "#tabs a:text('schema')",
  data: "#tabs a:text('data')",
  statistics: "#tabs a:text('statistics')",
  footer: "#tabs a:text('footer')",
  "footer field": ".line:has-text('row_groups')",
};

/** Runs in the page: from the click until the frame that shows all of its result. */
async function timeClick(element) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  element.click();
  do await frame();
  while (
    document.body.dataset.shown !== location.hash ||
    document.querySelector('[aria-busy="true"]')
  );
  return performance.now() - start;
}

const browser = await launch();
for (const file of process.argv.slice(2)) {
  const times = {};
  const note = (name, time) => (times[name] ??= []).push(time);
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const start = performance.now();
    const server = await serve(file);
    try {
      await page.goto(server.address);
      await settled(page);
      note("first view", performance.now() - start);
      for (const [name, selector] of Object.entries(CLICKS)) {
        // A chunk that is too small to be drawn alone is reached through a list.
        if (name === "chunk in a list" && page.url().includes("column=")) continue;
        note(name, await page.locator(selector).evaluate(timeClick));
      }
    } finally {
      server.stop();
      await page.close();
    }
  }
  const median = (all) => Math.round(all.toSorted((a, b) => a - b)[ROUNDS >> 1]);
  console.log(file);
  console.table(
    Object.fromEntries(Object.entries(times).map(([name, all]) => [name, { ms: median(all) }])),
  );
}
await browser.close();
