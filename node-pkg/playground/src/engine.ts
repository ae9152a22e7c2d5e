// The module, run over one machine in memory. Every verdict on the page comes from here.

import {
  type Analysis,
  type BrowserGuard,
  type BuiltInRule,
  createGuard,
  type Example,
  type Explanation,
  type Host,
  type PolicyMatch,
  type PolicyReport,
  type Shell,
  type Verdict,
} from "bashguard-wasm/browser";

import { Disk } from "./machine/disk.ts";
import { WORKSPACE } from "./machine/model.ts";

export class Engine {
  disk = new Disk();
  #guard!: BrowserGuard;

  static async load(): Promise<Engine> {
    const engine = new Engine();
    const host: Host = {
      env: engine.disk.env,
      stat: (path) => engine.disk.stat(path),
      readLink: (path) => engine.disk.readLink(path),
      read: (path, offset, limit) => engine.disk.read(path, offset, limit),
      list: (path) => engine.disk.list(path),
    };
    // Notes repeat a policy's mistakes, which the editor shows at their place.
    engine.#guard = await createGuard({ host, cwd: WORKSPACE, onNote: () => {} });
    return engine;
  }

  check(command: string, shell: Shell): Verdict {
    return this.#guard.check(command, { shell });
  }

  /** A policy can change the facts, so the module states none while one has a mistake. */
  analyze(command: string, shell: Shell): Analysis | undefined {
    return this.#hasMistake() ? undefined : this.#guard.analyze(command, { shell });
  }

  explain(command: string, shell: Shell): Explanation {
    return this.#guard.request({ explain: { command, shell } }) as Explanation;
  }

  rules(): BuiltInRule[] {
    return this.#guard.request({ rules: {} }) as BuiltInRule[];
  }

  policy(): PolicyReport {
    return this.#guard.request({ show_policy: {} }) as PolicyReport;
  }

  /** What the policy files alone say. It throws while one has a mistake. */
  policyMatch(command: string, shell: Shell): PolicyMatch {
    return this.#guard.request({ test_policy: { command, shell } }) as PolicyMatch;
  }

  examples(): Example[] {
    return this.#hasMistake() ? [] : (this.#guard.request({ test_examples: {} }) as Example[]);
  }

  #hasMistake(): boolean {
    return this.policy().mistakes.length > 0;
  }
}
