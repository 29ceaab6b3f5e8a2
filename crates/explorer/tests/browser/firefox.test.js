// One pass through every view in Firefox.

import assert from "node:assert/strict";
import { launchFirefox } from "./harness.js";
import { TABS, made, prepare, visiting } from "./suite.js";

prepare(["even"], launchFirefox);

visiting("every view works in Firefox", made("even"), async (visit) => {
  for (const tab of TABS) {
    await visit.go(tab);
    assert.deepEqual(await visit.texts(".problem"), [], tab);
  }
  assert.deepEqual(await visit.texts(".notice h2"), ["Nothing is wrong"]);

  await visit.go("filter");
  await visit.enter("Filter", "id = 2600");
  assert.equal((await visit.rows("Matching rows"))[0][2], "row 1300");

  await visit.go("layout");
  await visit.click(".stretch[title^='Row group 1']");
  await visit.click(".stretch[title^=id]");
  await visit.click(".stretch[title^='Page 0']");
  await visit.click(".entries button.values");
  assert.deepEqual(await visit.texts(".codes .lit"), "d0 07 00 00 00 00 00 00".split(" "));
  const { y, height } = await visit.page.locator(".readout").boundingBox();
  assert(y + height <= 800);
  await visit.press("Escape");
  assert.equal(visit.hash, "#layout?group=1&column=0");
});
