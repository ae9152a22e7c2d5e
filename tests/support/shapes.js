// The shapes in which a command can be very long or very deep, from shapes.json.
//
// In a shape, «text» is repeated, § is the number of the repetition, and ¤ is the innermost command.

import { readFileSync } from "node:fs";

const all = JSON.parse(readFileSync(new URL("shapes.json", import.meta.url), "utf8"));

const HARM = { bash: "rm -rf /", sh: "rm -rf /", powershell: "Stop-Computer", cmd: "shutdown /s" };

/** `kind` is "long" or "deep". */
export function shapes(kind) {
  const ofShell = ([shell, named]) => Object.entries(named).map(([name, shape]) => ({ name: `${shell} ${name}`, shell, shape, harm: HARM[shell] }));
  return Object.entries(all[kind]).flatMap(ofShell);
}

export function repeated(shape, times) {
  const repeat = (_, text) => Array.from({ length: times }, (_, count) => text.replaceAll("§", 100_000 + count)).join("");
  return shape.replace(/«(.*?)»/gs, repeat);
}

/** Repeated as often as fits in about `bytes`. */
export function sized(shape, bytes) {
  const size = (times) => Buffer.byteLength(repeated(shape, times));
  return repeated(shape, Math.floor(bytes / (size(1) - size(0))));
}
