//! Makefiles. Every target counts as out of date, and both arms of a conditional as taken.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::make_variables::{MakeVariables, Reached, outside_references, stem};
use super::recipe::{DEEPEST, Recipe, is_shell, logical_lines, with_exports};
use crate::base::hash::HashMap;
use crate::base::text;
use crate::parse::languages::Surroundings;

pub fn make_recipe(
    makefile: &str,
    goals: &[String],
    overrides: &[(String, String)],
    surroundings: &Surroundings<'_>,
) -> Recipe {
    let mut file = Makefile::default();
    let mut variables = MakeVariables::new(overrides, surroundings);
    variables.assign("MAKECMDGOALS", "", &goals.join(" "), Reached::Always);
    file.read(makefile, &mut variables);
    if !is_shell(&variables.value("SHELL", 0)) {
        variables.recipe.cannot_follow("the `SHELL` that a Makefile sets");
    }
    let default = match variables.is_set(".DEFAULT_GOAL") {
        true => variables.value(".DEFAULT_GOAL", 0),
        false => file.first_target.clone().unwrap_or_default(),
    };
    let mut made = BTreeSet::new();
    for goal in if goals.is_empty() { std::slice::from_ref(&default) } else { goals } {
        if !file.make(goal, &mut variables, &mut made, 0) {
            variables.recipe.cannot_follow(&format!("the make target `{goal}`"));
        }
    }
    variables.recipe
}

#[derive(Default)]
struct MakeRule {
    /// The pattern of a static pattern rule.
    pattern: Option<String>,
    prerequisites: String,
    lines: Vec<String>,
    variable: Option<(String, String)>,
}

#[derive(Default)]
struct Makefile {
    rules: Vec<MakeRule>,
    by_target: HashMap<Rc<str>, Vec<usize>>,
    patterns: Vec<(Rc<str>, usize)>,
    first_target: Option<String>,
    exported: Vec<String>,
}

impl Makefile {
    fn read(&mut self, source: &str, variables: &mut MakeVariables<'_>) {
        let mut lines = logical_lines(source).into_iter();
        let (mut conditionals, mut in_rule) = (0usize, false);
        while let Some(line) = lines.next() {
            if in_rule
                && let Some(command) = line.strip_prefix('\t')
                && let Some(rule) = self.rules.last_mut()
            {
                rule.lines.push(command.into());
                continue;
            }
            let line = line.replace("\\\n", " ").replace("\\#", "\0");
            let line = line.split(outside_references(|sign| sign == '#')).next().unwrap_or_default().replace('\0', "#");
            let line = line.trim().trim_start_matches("override ");
            let (word, rest) = line.split_once([' ', '\t', '(']).unwrap_or((line, ""));
            let reached = if conditionals > 0 { Reached::InOneArm } else { Reached::Always };
            match word {
                "" | "else" | "unexport" | "vpath" | "undefine" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    variables.expand(rest, 0);
                    conditionals += 1;
                }
                "endif" => conditionals = conditionals.saturating_sub(1),
                "include" | "-include" | "sinclude" => {
                    variables.recipe.cannot_follow("the files that a Makefile includes")
                }
                "define" => {
                    let body: Vec<String> = lines.by_ref().take_while(|line| line.trim() != "endef").collect();
                    variables.assign(rest.trim_matches([' ', ':', '=']), "", &body.join("\n"), reached);
                }
                "export" => {
                    let names = assignment(rest).map_or(rest, |(name, ..)| name);
                    self.exported.extend(names.split_whitespace().map(String::from));
                    in_rule = self.definition(rest, variables, reached);
                }
                _ => in_rule = self.definition(line, variables, reached),
            }
        }
    }

    /// Reads an assignment or the head of a rule, and says whether recipe lines may follow.
    fn definition(&mut self, line: &str, variables: &mut MakeVariables<'_>, reached: Reached) -> bool {
        if let Some((name, operator, value)) = assignment(line) {
            let name = variables.expand(name, 0);
            variables.assign(&name, operator, value, reached);
            return false;
        }
        let Some((targets, rest)) = line.split_once(outside_references(|sign| sign == ':')) else {
            variables.expand(line, 0);
            return false;
        };
        let rest = rest.trim_start_matches(':');
        let mut rule = MakeRule::default();
        let (head, command) = rest.split_once(outside_references(|sign| sign == ';')).unwrap_or((rest, ""));
        if let Some((name, operator, value)) = assignment(head) {
            let old = if operator == "+" { variables.value(name, 0) + " " } else { String::new() };
            rule.variable = Some((name.trim_start_matches("export ").into(), old + value));
        } else {
            let head = variables.expand(head, 0);
            let (pattern, prerequisites) =
                head.split_once(':').map_or((None, &*head), |parts| (Some(parts.0), parts.1));
            (rule.pattern, rule.prerequisites) = (pattern.map(|pattern| pattern.trim().into()), prerequisites.into());
            rule.lines.extend((!command.is_empty()).then(|| command.into()));
        }
        for target in variables.expand(targets, 0).split_whitespace() {
            if target.contains('%') {
                self.patterns.push((target.into(), self.rules.len()));
                continue;
            }
            if rule.variable.is_none() && (!target.starts_with('.') || target.contains('/')) {
                self.first_target.get_or_insert_with(|| target.into());
            }
            self.by_target.entry(target.into()).or_default().push(self.rules.len());
        }
        self.rules.push(rule);
        true
    }

    /// The rules for a target, each with its stem. A rule that matches anything is only for a goal, at depth 0.
    fn rules_for<'t>(&self, target: &'t str, depth: usize) -> Vec<(&MakeRule, &'t str)> {
        let explicit = self.by_target.get(target).into_iter().flatten().filter_map(|&at| self.rules.get(at));
        let with_stem =
            |rule: &MakeRule| rule.pattern.as_ref().and_then(|pattern| stem(target, pattern)).unwrap_or_default();
        let mut rules: Vec<_> = explicit.map(|rule| (rule, with_stem(rule))).collect();
        if rules.iter().all(|(rule, _)| rule.lines.is_empty()) {
            let patterns = self.patterns.iter().filter(|(pattern, _)| depth == 0 || &**pattern != "%");
            rules.extend(patterns.filter_map(|(pattern, at)| self.rules.get(*at).zip(stem(target, pattern))));
        }
        rules
    }

    /// Whether there is a rule for the target.
    fn make(&self, target: &str, variables: &mut MakeVariables<'_>, made: &mut BTreeSet<String>, depth: usize) -> bool {
        if !made.insert(target.into()) || !variables.spend(target.len() + self.patterns.len()) {
            return true;
        }
        if depth > DEEPEST {
            variables.recipe.stop_at_limit("the deepest of a Makefile's prerequisites");
            return true;
        }
        if !text::is_known(target) {
            variables.recipe.cannot_follow("a Makefile's prerequisites");
            return true;
        }
        let rules = self.rules_for(target, depth);
        let outer = variables.locals.len();
        variables.locals.extend(rules.iter().filter_map(|(rule, _)| rule.variable.clone()));
        let all: Vec<String> = rules.iter().map(|(rule, stem)| rule.prerequisites.replace('%', stem)).collect();
        let all = all.join(" ");
        variables.spend(all.len());
        for prerequisite in all.split_whitespace() {
            self.make(prerequisite, variables, made, depth + 1);
        }
        let inputs = all.split('|').next().unwrap_or_default().trim();
        for (rule, stem) in rules.iter().filter(|(rule, _)| !rule.lines.is_empty()) {
            let first = inputs.split_whitespace().next().unwrap_or_default();
            let automatic = [("@", target), ("<", first), ("^", inputs), ("+", inputs), ("?", inputs), ("*", stem)];
            variables.locals.extend(automatic.map(|(name, value)| (name.into(), value.replace('$', "$$"))));
            self.run(rule, variables);
            variables.locals.truncate(variables.locals.len() - automatic.len());
        }
        variables.locals.truncate(outer);
        !rules.is_empty()
    }

    fn run(&self, rule: &MakeRule, variables: &mut MakeVariables<'_>) {
        let mut seen = BTreeSet::new();
        for arm in 0..variables.arms {
            variables.arm = arm;
            let expanded: Vec<String> = rule.lines.iter().map(|line| variables.expand(line, 0)).collect();
            let mut scripts = logical_lines(&expanded.join("\n"));
            for script in &mut scripts {
                *script = script.trim_start_matches(['@', '-', '+', ' ', '\t']).replace("\n\t", "\n");
            }
            if self.by_target.contains_key(".ONESHELL") {
                scripts = vec![scripts.join("\n")];
            }
            for script in scripts {
                if !variables.spend(self.exported.len()) {
                    return;
                }
                let named = self.exported.iter().filter(|name| script.contains(name.as_str()));
                let exports: Vec<_> = named.map(|name| (name.clone(), variables.value(name, 0))).collect();
                let script = with_exports(&script, &exports);
                if seen.insert(script.clone()) || arm == 0 {
                    variables.recipe.run(script);
                }
            }
        }
    }
}

/// The name, what stands before the `=`, and the value.
fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = line.split_once(outside_references(|sign| sign == '='))?;
    let name = left.trim_end_matches([':', '?', '+', '!']);
    let operator = left.strip_prefix(name)?;
    (!name.contains(outside_references(|sign| sign == ':'))).then_some((name.trim(), operator, value.trim()))
}

#[test]
fn follows_makefiles() {
    let cases = [
        (".PHONY: all\nall: a b\n\t@echo $@ $<\na: b\n\t-one\nb: ; two", "", "two ⏎ one ⏎ echo all a"),
        (".DEFAULT_GOAL := b\na:\n\tone\nb:\n\ttwo", "", "two"),
        ("OUT ?= build # where\r\nclean:\r\n\t$(RM) -r ${OUT} \\\r\n\t  $$x\r\n", "clean", "rm -f -r build \\\n  $x"),
        ("OUT = build\nclean:\n\trm -r $(OUT)", "clean OUT=..", "rm -r .."),
        ("A = $(B)\nB := x\nB += y\nt:\n\trm $(A) $(NONE)/ $(HOME)", "t", "rm x y …/ /home/me"),
        ("ifdef X\nD = a\nelse\nD = b\nendif\nt:\nifeq (1,2)\n\trm $(D)\nelse\n\tls\nendif", "t", "rm a ⏎ ls ⏎ rm b"),
        ("V := $(shell git describe)\nt:\n\techo $(V)", "t", "git describe ⏎ echo $(git describe)"),
        (
            "S = a.c\nt: $(S:.c=.o)\n\t$(MAKE) -C $(CURDIR)\n%.o: %.c\n\t$(CC) $< -o $@",
            "t",
            "cc a.c -o a.o ⏎ make -C /app",
        ),
        ("define wipe\nrm -r $(1)\nls\nendef\nt:\n\t$(call wipe,$(addprefix x/,a b))", "t", "rm -r x/a x/b ⏎ ls"),
        ("t: D = x\nt:\n\t$(foreach n,1 2,rm $(D)$(n);)", "t", "rm x1; rm x2;"),
        ("export D = x\n.ONESHELL:\nt:\n\tcd $$D\n\tls", "t", "export D=\"x\"; cd $D\nls"),
        ("A = $(A)$(A)\nt: t\n\tls\nu:\n\t$(A)", "t", "ls"),
        ("include x.mk\nt:\n\tls", "t", "ls ⏎ unknown"),
        ("t:\n\tls", "other", "unknown"),
    ];
    for (makefile, words, expected) in cases {
        let goals: Vec<String> = words.split_whitespace().filter(|word| !word.contains('=')).map(Into::into).collect();
        let overrides = words.split(' ').filter_map(|word| word.split_once('='));
        let overrides: Vec<_> = overrides.map(|(name, value)| (name.into(), value.into())).collect();
        let recipe =
            crate::parse::languages::testing::with_surroundings(|at| make_recipe(makefile, &goals, &overrides, at));
        assert_eq!(recipe.describe(), expected, "{makefile}");
    }
}
