// The first process in a fresh network and process namespace. It starts the scripted model, runs one command without
// privileges, and prints the outcome. Whatever the command leaves running ends with it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { PORT } from "./agents.js";
import { startModel } from "./model.js";

if (process.pid !== 1) throw new Error("this must be started by lab.js");
execFileSync("ip", ["link", "set", "lo", "up"]);

const { argv, options, script } = JSON.parse(process.argv[2]);
const record = await startModel(PORT, script, (command) => execFileSync("sh", ["-c", command], options));
const child = spawn(argv[0], argv.slice(1), { ...options, stdio: ["ignore", "pipe", "pipe"] });
const output = { stdout: "", stderr: "" };
for (const name of Object.keys(output)) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
// A service that the command started can hold its output open.
await Promise.race([once(child, "close"), once(child, "exit").then(() => setTimeout(1000))]);
process.stdout.write(JSON.stringify({ status: child.exitCode, ...record, ...output }), () => process.exit(0));
