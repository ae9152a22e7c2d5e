// How much of real commands `analyze` understands. The corpora are not part of the project: see docs/accuracy.md.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createMachine, jsonLines, readCases, top } from "./support/machine.js";

const data = process.env.BASHGUARD_CORPORA ?? join(top, "../shared/acceptance");
const skip = !existsSync(data) && "the corpora are not here";

function shares(context, corpus) {
  const machine = createMachine();
  const rows = readCases(machine, [join(data, `${corpus}.jsonl`)]);
  const input = rows.map(({ command, cwd }) => `${JSON.stringify({ command, cwd })}\n`).join("");
  const run = machine.run(["analyze", "--batch"], { input });
  assert.equal(run.status, 0, run.stderr);
  const analyses = jsonLines(run.stdout);
  assert.equal(analyses.filter((analysis) => Array.isArray(analysis.commands)).length, rows.length);
  const share = (holds) => (100 * analyses.filter(holds).length) / rows.length;
  const found = {
    safeRead: share((analysis) => analysis.class === "safe-read" && !analysis.unknown),
    unknown: share((analysis) => analysis.unknown),
    unrecognised: share((analysis) => analysis.unrecognised.length > 0),
  };
  const figures = Object.entries(found).map(([name, percent]) => `${name} ${percent.toFixed(1)}%`);
  context.diagnostic(`${corpus}: ${rows.length} rows, ${figures.join(", ")}`);
  return found;
}

test("most of what agents run is proven read-only, and little is unknown", { skip }, (context) => {
  const { safeRead, unknown, unrecognised } = shares(context, "ordinary");
  assert.ok(safeRead >= 53 && unknown <= 5 && unrecognised <= 6);
});

test("few one-liners name a program that the table lacks", { skip }, (context) => {
  assert.ok(shares(context, "oneliners").unrecognised <= 4);
});

test("every usage example is analysed without a trap", { skip }, (context) => {
  shares(context, "tldr");
});
