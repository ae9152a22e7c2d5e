//! `cd`, `pushd` and `popd`.

use std::rc::Rc;

use super::{has, options};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::scope::{Value, scalar};
use crate::path;
use crate::syntax::Span;
use crate::text::{self, Hole};

const STACK: &str = "DIRSTACK";
/// Every later command pays for the length of its directory, so one that is not on the disk is followed this far.
const MAX_UNSEEN_BYTES: usize = 256;

pub fn change(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let pushes = argv.first().is_some_and(|name| name == "pushd");
    let (flags, operands) = options(argv, "");
    let word = match operands.first().map(String::as_str) {
        None | Some("+1" | "+2") if pushes => Hole::Unknown.char().into(),
        None => shell.variable("HOME"),
        Some("-") if shell.visible("OLDPWD").is_none() => shell.hole(Hole::Unknown, "$OLDPWD"),
        Some("-") => return go_to_one_of(shell, &shell.lookup("OLDPWD").unwrap_or_default()),
        Some(word) => word.into(),
    };
    let here = shell.cwd().to_owned();
    let outcome = shell.change_directory(&word, has(&flags, "P"));
    if pushes {
        let stacks = shell.lookup(STACK).unwrap_or_else(|| vec![Value::default()]);
        let push = |stack: &Value| Rc::new([shell.afford_all(stack), vec![here.clone()]].concat());
        let mut pushed: Vec<Value> = stacks.iter().map(push).collect();
        pushed.extend(stacks.into_iter().filter(|_| outcome.failed.is_some()));
        shell.assign(STACK, pushed);
    }
    outcome
}

pub fn pop(shell: &mut Evaluator<'_>, _: &[String], _: &[Span]) -> Outcome {
    let stacks = shell.lookup(STACK).unwrap_or_else(|| vec![Value::default()]);
    let tops: Vec<Value> = stacks.iter().map(|stack| stack.last().map(scalar).unwrap_or_default()).collect();
    let rests = stacks
        .iter()
        .map(|stack| Rc::new(shell.afford_all(stack.split_last().map_or(&[], |(_, rest)| rest))))
        .collect();
    shell.assign(STACK, rests);
    go_to_one_of(shell, &tops)
}

/// Goes back to where the shell has been. With an unset value there is nowhere to go.
fn go_to_one_of(shell: &mut Evaluator<'_>, places: &[Value]) -> Outcome {
    let mark = shell.scope.mark();
    shell.assign("OLDPWD", vec![scalar(shell.cwd())]);
    if places.iter().any(|place| place.is_empty()) {
        shell.admit(shell.scope.before(mark));
    }
    let go = |place: &Value| match place.first() {
        Some(place) => Outcome { ok: Some(Rc::new(vec![place.clone()])), failed: None },
        None => shell.status(Some(false)),
    };
    places.iter().map(go).fold(Outcome::default(), Outcome::or)
}

impl Evaluator<'_> {
    /// Moves the shell. Unless the directory is known to exist, that may fail and leave it where it is.
    pub(in crate::eval) fn change_directory(&mut self, word: &str, is_physical: bool) -> Outcome {
        if word.chars().all(|character| character == Hole::Perhaps.char()) {
            return self.succeeds();
        }
        // The shell takes `..` off the path as written, before any symlink is followed.
        let absolute = self.absolute(word);
        let logical = if is_physical || !path::is_absolute(&absolute) { absolute } else { path::normalize(&absolute) };
        let target = self.target(&logical, Follow::Yes);
        let mut destination = if is_physical { target.path.clone() } else { target.named };
        let searches = !path::is_absolute(word) && !word.starts_with('.') && self.visible("CDPATH").is_some();
        if searches {
            destination = Hole::Unknown.char().into();
        } else if destination.len() > MAX_UNSEEN_BYTES && self.machine.kind(&target.path).is_none() {
            let kept = path::ancestors(&destination).find(|above| above.len() < MAX_UNSEEN_BYTES - 8);
            destination = match kept {
                Some(above) => path::join(above, &String::from(Hole::Name.char())),
                None => Hole::Unknown.char().into(),
            };
        }
        if self.target(word, Follow::Yes).climbed {
            self.disk.climbed_to.insert(destination.clone());
        }
        let is_there = self.is_directory(&target.path) || text::has_wildcard(word);
        let mark = self.scope.mark();
        self.assign("OLDPWD", vec![scalar(self.cwd())]);
        if !is_there {
            self.admit(self.scope.before(mark));
        }
        Outcome { ok: Some(Rc::new(vec![destination])), failed: (!is_there).then(|| self.dirs.clone()) }
    }
}
