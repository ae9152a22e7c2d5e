// Work in a URL's fragment, which a browser never sends to a server: `#v1=`, then zlib-compressed JSON in base64url.

import { parseWork, type Work } from "./work.ts";

const PREFIX = "#v1=";
/** Before compression. It bounds what a small link can unpack to. */
const MAX_BYTES = 1 << 20;

/** It gives nothing for work that is too large for a link. */
export async function toFragment(work: Work): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MAX_BYTES) return undefined;
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It throws on a broken link. */
export async function fromFragment(fragment: string): Promise<Work> {
  if (!fragment.startsWith(PREFIX)) throw new Error("not a playground link");
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) throw new Error("too large");
    chunks.push(next.value);
  }
  return parseWork(await new Blob(chunks).text());
}
