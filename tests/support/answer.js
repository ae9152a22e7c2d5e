// Answers a list of commands and hook payloads through the package, under whichever runtime starts it.

import { text } from "node:stream/consumers";

import { analyze, check, decide } from "../../node-pkg/index.js";

const { commands, payloads } = JSON.parse(await text(process.stdin));
const answers = {
  verdicts: commands.map(({ command, cwd, shell }) => check(command, { cwd, shell })),
  analyses: commands.map(({ command, cwd, shell }) => analyze(command, { cwd, shell })),
  replies: payloads.map((payload) => decide(payload).stdout),
};
process.stdout.write(JSON.stringify(answers));
