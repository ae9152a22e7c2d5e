// Answers each machine's commands and hook payloads through the package, under whichever runtime starts it.

import { text } from "node:stream/consumers";

import { analyze, check, decide } from "../../node-pkg/index.js";

const answers = JSON.parse(await text(process.stdin)).map(({ env, commands, payloads }) => ({
  verdicts: commands.map(({ command, cwd, shell }) => check(command, { cwd, shell, env })),
  analyses: commands.map(({ command, cwd, shell }) => analyze(command, { cwd, shell, env })),
  replies: payloads.map((payload) => decide(payload, { env, save: true }).stdout),
}));
process.stdout.write(JSON.stringify(answers));
