// The sample machine on drive C: of a new Wine prefix, and the Windows binary run inside it.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { binary, createMachine, scratch } from "../support/machine.js";

/** Rust asks this library for random bytes, and Wine before version 9 lacks it. */
const RANDOM_BYTES = `
  unsigned char SystemFunction036(void *, unsigned long);
  __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }`;

/** With a space, and too long for the 8.3 form. */
const USER = "Dev Eloper";
export const HOME = `C:\\users\\${USER}`;
export const APP = `${HOME}\\app`;
export const PROGRAM = "C:\\Program Files\\bashguard\\bashguard.exe";

/** The project has an uncommitted edit in src/main.py and an untracked notes.txt. */
export function createWindows() {
  // Wine can be stopped only while its prefix exists.
  process.prependListener("exit", () => spawnSync("wineserver", ["--kill"], { env }));
  const prefix = scratch();
  const env = {
    PATH: process.env.PATH,
    HOME: scratch(),
    USER,
    LANG: "C.UTF-8",
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // Without these, Wine would offer to download .NET and a browser.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  /** @type {(path: string) => string} Where a path on drive C: is on this machine. */
  const local = (path) => join(prefix, "drive_c", path.slice(2).replaceAll("\\", "/"));

  execFileSync("wineserver", ["--persistent"], { env, stdio: "ignore" });
  execFileSync("wine", ["wineboot", "--init"], { env, stdio: "ignore" });
  rmSync(join(prefix, "dosdevices/z:"));
  cpSync(createMachine({ dirty: true }).home, local(HOME), { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  cpSync(join(dirname(binary), "../x86_64-pc-windows-gnu/release/bashguard.exe"), local(PROGRAM));
  const library = local("C:\\windows\\system32\\bcryptprimitives.dll");
  execFileSync("x86_64-w64-mingw32-gcc", ["-shared", "-xc", "-", "-ladvapi32", "-o", library], { input: RANDOM_BYTES });

  return {
    prefix,
    local,
    /** @type {(path: string, content: string) => void} */
    write(path, content) {
      mkdirSync(dirname(local(path)), { recursive: true });
      writeFileSync(local(path), content);
    },
    /** @param {string[]} args @param {{ program?: string, input?: string, env?: object }} [options] */
    run: (args, { program = PROGRAM, input = "", ...options } = {}) =>
      spawnSync("wine", [program, ...args], { cwd: local(APP), env: { ...env, ...options.env }, input, encoding: "utf8", timeout: 120_000 }),
  };
}
