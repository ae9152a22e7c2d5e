// The wire between this package and the module, which core/src/protocol/api sets out. It may change between versions.

import type { ModelReply, ModelRequest } from "./shapes.js";

/** One key, the request's name: `{ check: { command: "ls" } }`. */
export type Request = Record<string, object>;

export interface Envelope {
  scope: { cwd: string; root?: string; policy?: string; online?: boolean; save?: boolean };
  request: Request;
  reply?: ModelReply;
  trapped?: boolean;
}

export interface Response {
  result: { Ok: unknown } | { Err: string };
  notes: string[];
  question: ModelRequest | null;
}
