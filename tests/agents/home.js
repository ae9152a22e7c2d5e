// An empty home with a project in it. No agent is on its PATH, whatever this machine has.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";

import { binary, scratch } from "../support/machine.js";

const [homes, tools] = [scratch(), scratch()];
fs.symlinkSync(process.execPath, join(tools, "node"));

export function createHome() {
  const home = fs.mkdtempSync(join(homes, "home-"));
  const path = (name) => join(home, name);
  fs.mkdirSync(path("app/.git"), { recursive: true });
  const place = { cwd: path("app"), env: { HOME: home, PATH: tools } };
  return {
    path,
    place,
    read: (name) => fs.readFileSync(path(name), "utf8"),
    files: () =>
      fs
        .readdirSync(home, { recursive: true })
        .filter((name) => fs.statSync(path(name)).isFile())
        .sort(),
    write(name, content, mode = 0o644) {
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      fs.writeFileSync(path(name), content, { mode });
      return path(name);
    },
    run: (args, { program = binary, env, input = "" } = {}) =>
      spawnSync(program, args, { ...place, env: { ...place.env, ...env }, input, encoding: "utf8", timeout: 120_000 }),
  };
}
