// The longest that a hook is kept by a command which leads to much work, repeated to fill 100 kB and then 1 MB.

import { addBurdens, burdens } from "../support/burdens.js";
import { claudePayload, createMachine } from "../support/machine.js";
import { sized } from "../support/shapes.js";
import { HOOK, report, timeProcesses } from "./measure.js";

const machine = createMachine();
addBurdens(machine);

const times = Object.entries(burdens).flatMap(([name, shape]) => {
  const payloads = [1e5, 1e6].map((bytes) => claudePayload({ command: sized(shape, bytes), cwd: machine.app }));
  const { ms, kilobytes } = timeProcesses(machine, { hook: HOOK }, payloads).hook;
  console.log(`${name}: ${ms.map(Math.round).join(" and ")} ms, at most ${(Math.max(...kilobytes) / 1024).toFixed(0)} MB`);
  return ms;
});
report("the slowest, in seconds", Math.max(...times) / 1000);
