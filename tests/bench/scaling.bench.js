// What ten times the input costs, and how soon a command past a limit is refused.

import assert from "node:assert/strict";

import { claudePayload, createMachine } from "../support/machine.js";
import { shapes, sized } from "../support/shapes.js";
import { HOOK, report, timeProcesses } from "./measure.js";

const BYTES = Number(process.env.BASHGUARD_BENCH_BYTES ?? 1_000_000);
const ROUNDS = 3;

const machine = createMachine();
// Every run has 2 GiB of memory and a minute of processor time at most.
const CAPPED = ["bash", "-c", 'ulimit -d 2097152 -t 60 && exec "$@"', "bash"];

function payload(command, shell) {
  // Claude Code has no tool for sh or cmd, so those read their text from the standard input.
  const piped = `${shell} <<'END OF TEXT'\n${command}\nEND OF TEXT`;
  return claudePayload({ cwd: machine.app, ...(shell === "sh" || shell === "cmd" ? { command: piped } : { command, shell }) });
}

/** The least that each payload costs a whole hook process. They take turns, so that their ratios hold. */
function costs(payloads) {
  const { hook } = timeProcesses(machine, { hook: [...CAPPED, ...HOOK] }, Array(ROUNDS).fill(payloads).flat());
  const least = (values, index) => Math.min(...values.filter((_, run) => run % payloads.length === index));
  return payloads.map((_, index) => ({ ms: least(hook.ms, index), megabytes: least(hook.kilobytes, index) / 1024 }));
}

const answer = (input) => machine.run(HOOK.slice(1), { input }).stdout;

const refusals = [
  ["a command of 2 MiB", payload("ls\n".repeat(700_000), "bash")],
  ["a payload of 65 MiB", payload("x".repeat(65 << 20), "bash")],
  ...shapes("deep").map(({ name, shell, shape }) => [name, payload(sized(shape, 50_000).replace("¤", "dir"), shell)]),
].filter(([, input]) => /"deny".*(limit|MiB)/.test(answer(input)));
const refused = refusals.map(([name, input]) => ({ name, ...costs([input])[0] })).sort((a, b) => b.ms - a.ms);
for (const { name, ms, megabytes } of refused) console.log(`${name}: refused in ${ms.toFixed(0)} ms and ${megabytes.toFixed(0)} MB`);

const grown = shapes("long").map(({ name, shell, shape, harm }) => {
  const payloads = [BYTES / 10, BYTES].map((bytes) => payload(`${sized(shape, bytes)}\n${harm}`, shell));
  assert.match(answer(payloads[1]), /"deny".*This would (delete|halt)/, name);
  const [small, large] = costs(payloads);
  const [time, memory] = [large.ms / small.ms, large.megabytes / small.megabytes];
  console.log(`${name}: ${large.ms.toFixed(0)} ms (${time.toFixed(1)} times), ${large.megabytes.toFixed(0)} MB (${memory.toFixed(1)} times)`);
  return { name, time, memory, ...large };
});

report(`the slowest of ${refused.length} refusals, in ms (${refused[0].name})`, refused[0].ms);
for (const cost of ["time", "memory"]) {
  const [worst] = grown.toSorted((a, b) => b[cost] - a[cost]);
  report(`${cost} for ten times the input, the worst of ${grown.length} shapes (${worst.name})`, worst[cost]);
}
for (const cost of ["ms", "megabytes"]) {
  const sorted = grown.toSorted((a, b) => b[cost] - a[cost]);
  report(`${cost} for ${BYTES} bytes, the median`, sorted[sorted.length >> 1][cost]);
  report(`${cost} for ${BYTES} bytes, the worst (${sorted[0].name})`, sorted[0][cost]);
}
