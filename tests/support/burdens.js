// Short commands that each cause much work, by the files that they lead to or the values that they may have.
//
// They are in the notation of shapes.js, and are meant to be repeated.

import { sized } from "./shapes.js";

const LOOPS = ["a", "b", "c", "d"].map((name, depth) => `${" ".repeat(depth)}for ${name} in range(30):\n`).join("");
const DOUBLINGS = Array.from({ length: 19 }, (_, n) => `A${n + 1} = $(A${n})$(A${n})\n`).join("");
const VALUES = `case $x in ${Array.from({ length: 30 }, (_, n) => `${n}) v=a${n};;`).join(" ")} esac\n`;

/** @param {{ write: (name: string, content: string) => unknown }} machine */
export function addBurdens({ write }) {
  write("app/loops.py", `${LOOPS}    x = str(a) + str(b)\n`);
  write("app/long.py", sized("«f(a)\n»", 2e6));
  write("app/long.sh", sized("«cp README.md a§; mv a§ b§\n»", 4e6));
  write("app/long.mk", sized("all:\n«\tls §\n»", 4e6));
  write("app/doubling.mk", `A0 = ab\n${DOUBLINGS}t:\n\techo $(A19)\n`);
  write("app/dump.sql", sized("«INSERT INTO t VALUES (§);\n»", 5e7));
  write("app/.env", sized("«KEY§=k8Hq2LmZ0pXv7RtY4bNw\n»", 5e5));
  write(".ssh/config", sized("«Host h§\n  HostName a\n»", 5e5));
  for (let n = 0; n < 3000; n++) write(`app/many/f${n}.txt`, "a");
}

export const burdens = {
  "a script of nested loops": "«python3 loops.py §\n»",
  "a long Python script": "«python3 long.py §\n»",
  "a long shell script": "«bash long.sh §\n»",
  "a long recipe": "«make -f long.mk all V=§\n»",
  "a variable that doubles in a Makefile": "«make -f doubling.mk t V=§\n»",
  "a dump of rows": "«psql -f dump.sql -v a=§\n»",
  "a search of a long secret file": "«grep -r § .\n»",
  "a long file of ssh's hosts": "«ssh h§ ls\n»",
  "a glob of many files": "«rm many/*\n»",
  "a find among many files": "«find . -name '*§' -delete\n»",
  "stashes of many files": "«git add -A; git stash -u; git clean -fd\n»",
  "git's list of many files": "«git ls-files -o | xargs rm\n»",
  "many values in several directories": `${VALUES}cd a; cd b; cd c\n«rm $v\n»`,
};

/** Policies of 100 rules, each with a command that every rule must be tried on and none matches. */
export const heavyPolicies = Object.entries({
  "regexes on one long command": [(n) => String.raw`match = '(?i)\bgit\b.*\btenant[0-9]{${1 + (n % 9)}}'`, "echo «git tenant »"],
  "regexes on many commands": [(n) => String.raw`match = '(?i)\bgit\b.*\btenant[0-9]{${1 + (n % 9)}}'`, "«echo git tenant\n»"],
  "prefixes of another program": [(n) => `prefix = "kubectl drain node${n}"`, "«ls\n»"],
  "prefixes of the same program": [(n) => `prefix = "git push --force remote${n}"`, "«git log\n»"],
  "globs for what is written": [(n) => `writes = "**/tenant${n}/*.json"`, "«touch src/a§\n»"],
}).map(([name, [condition, shape]]) => {
  const rule = (_, n) => `[[rule]]\nid = "rule-${n}"\naction = "deny"\n${condition(n)}\nreason = "It is off limits."\n`;
  return { name, policy: Array.from({ length: 100 }, rule).join(""), shape };
});

const FILES = "mkdir many; for n in $(seq 3000); do echo a > many/f$n.txt; done";
const COMMITTED = `${FILES}; git add -A; git commit -qm many`;

/** Projects whose own state makes a command costly. Each has the rule that stops the shape once it is long. */
export const heavyProjects = [
  {
    name: "many ignore patterns",
    setup: `${FILES}; seq -f '*x%g*' 1000 >> .gitignore`,
    shape: "«git add -A\n»",
    rule: "limit-unread",
  },
  { name: "many pathspecs", setup: COMMITTED, shape: "git checkout -- «'*a§*' »", rule: "git-discard" },
  {
    name: "a long git config",
    setup: `seq -f '[branch "b%g"] remote = origin' 20000 >> .git/config`,
    shape: "«git push origin b§\n»",
    rule: "limit-size",
  },
  {
    name: "a long Terraform state",
    setup: `seq -f '"id": "n%g",' 200000 > terraform.tfstate`,
    shape: "«terraform show -json > /dev/null\n»",
    rule: "limit-size",
  },
];
