// The parts of the module's answers that the page shows and that the package has no public types for.
// They mirror core/src/protocol/explain.rs, core/src/judge/policy/report.rs and core/src/judge/rules/mod.rs.

import type { Class, Decision, Verdict } from "bashguard-wasm/browser";

import type { Scope } from "./machine/model.ts";

export interface Explanation {
  verdict: Verdict;
  /** In bytes of UTF-8. */
  cause: [number, number] | null;
  values: { name: string; value: string }[];
  commands: ExplainedCommand[];
}

export interface ExplainedCommand {
  text: string;
  wrappers: string[];
  class: Class;
  unrecognised: boolean;
  depth: number;
  file: string | null;
  effects: { text: string; class: Class }[];
}

export interface BuiltInRule {
  id: string;
  category: string;
  reason: string;
  example: string;
  near_miss: string;
  floor: boolean;
}

export interface PolicyReport {
  rules: PolicyRule[];
  ignored: { source: Scope; line: number; what: string; why: string }[];
  mistakes: { file: string; line: number; column: number; message: string }[];
}

export interface PolicyRule {
  id: string;
  action: Decision;
  source: Scope;
  line: number;
  ignored: string | null;
}

export interface PolicyExample {
  rule: string;
  source: Scope;
  line: number;
  command: string;
  should_match: boolean;
  passed: boolean;
}
