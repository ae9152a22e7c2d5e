// The commands in text that was pasted from a terminal, a history file or a manual.

import type { Shell } from "../work/work.ts";

/** What a history puts before a command. */
const HISTORY = [
  // `history`, with a time where HISTTIMEFORMAT or zsh's `-i` gives one, and with a duration in PowerShell.
  /^\d+\*?\s+(\[?\d+[-/.]\d+[-/.]\d+[ T]+)?(\d+:\d\d(:\d\d)?\]?\s+|\d+\.\d{3}\s+)?/,
  // zsh's extended history file.
  /^: \d+:\d+;/,
  // fish's history file.
  /^- cmd: /,
];

const PROMPTS = [
  /^(\([\w.-]+\) )?(\[[^\]]*@[^\]]*\]|[\w.-]+@[\w.-]+([: ]\S*)?( \w+)? ?|(ba|z)?sh-[\d.]+)[$%#] /,
  /^(\([\w.-]+\) )?([~/]\S* ?)?[$%❯>] /,
  /^PS( [^>]*)?> ?/,
  /^[A-Za-z]:\\[^>]*>/,
];

/** The prompt for a command's later lines. */
const SECOND_PROMPT = /^\s*(>>?|More\?)( |$)/;

const ESCAPES: Record<Shell, string> = { bash: "\\", sh: "\\", zsh: "\\", powershell: "`", cmd: "^" };

export function commandsIn(list: string, shell: Shell): string[] {
  const lines = list.split("\n");
  const lastLineOf = new Map(lines.map((line, index) => [line.replace(SECOND_PROMPT, "").trim(), index]));
  const commands: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const entry = withoutFirst(HISTORY, lines[index].trimStart());
    const parts = [withoutFirst(PROMPTS, entry).trimStart()];
    if (parts[0].trim() === "" || parts[0].startsWith("#")) continue;

    const wasPrompted = parts[0] !== entry;
    const takeLine = (): string => {
      const line = wasPrompted ? lines[++index].replace(SECOND_PROMPT, "") : lines[++index];
      parts.push(line);
      return line;
    };
    while (index + 1 < lines.length && goesOn(parts[parts.length - 1], shell)) takeLine();
    const end = /(?<!<)<<-?\s*["'\\]?([A-Za-z_]\w*)/.exec(parts.join("\n"))?.[1];
    if (end && (lastLineOf.get(end) ?? 0) > index) {
      while (index + 1 < lines.length && takeLine().trim() !== end);
    }
    commands.push(parts.join("\n").trim());
  }
  return commands;
}

function withoutFirst(patterns: RegExp[], line: string): string {
  const pattern = patterns.find((pattern) => pattern.test(line));
  return pattern ? line.replace(pattern, "") : line;
}

/** Whether the shell would wait for another line. */
function goesOn(line: string, shell: Shell): boolean {
  let escapes = 0;
  while (line.at(-1 - escapes) === ESCAPES[shell]) escapes++;
  return escapes % 2 === 1 || /(&&|\|)$/.test(line.trimEnd());
}
