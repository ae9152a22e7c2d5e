//! `cd`, `pushd` and `popd`.

use std::rc::Rc;

use super::{has, options};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::scope::{Value, scalar};
use crate::facts::effects::Purpose;
use crate::parse::syntax::Span;

const STACK: &str = "DIRSTACK";
/// Every later command pays for the length of its directory, so one that is not on the disk is followed only this much
/// further than the project's own path is long, and less far once the budget is spent.
const MAX_UNSEEN_BYTES: usize = 256;
const MAX_UNSEEN_BYTES_WHEN_SPENT: usize = 32;

pub fn change(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    shell.note_purpose(Purpose::ChangeDirectory);
    let pushes = argv.first().is_some_and(|name| name == "pushd");
    let (flags, operands) = options(argv, "");
    if !pushes && flags.iter().any(|(letter, _)| !"LPe@qs".contains(*letter)) {
        return shell.status(Some(false));
    }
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
        let stacks = stacks(shell);
        let push = |stack: &Value| Rc::new([shell.afford_all(stack), vec![here.clone()]].concat());
        let mut pushed: Vec<Value> = stacks.iter().map(push).collect();
        pushed.extend(stacks.into_iter().filter(|_| outcome.failed.is_some()));
        shell.assign(STACK, pushed);
    }
    outcome
}

pub fn pop(shell: &mut Evaluator<'_>, _: &[String], _: &[Span]) -> Outcome {
    shell.note_purpose(Purpose::ChangeDirectory);
    let stacks = stacks(shell);
    let tops: Vec<Value> = stacks.iter().map(|stack| stack.last().map(scalar).unwrap_or_default()).collect();
    let rests = stacks
        .iter()
        .map(|stack| Rc::new(shell.afford_all(stack.split_last().map_or(&[], |(_, rest)| rest))))
        .collect();
    shell.assign(STACK, rests);
    go_to_one_of(shell, &tops)
}

/// What the directory stack may hold. With no budget left, one unknown entry stands for several possible stacks.
fn stacks(shell: &mut Evaluator<'_>) -> Vec<Value> {
    let stacks = shell.lookup(STACK).unwrap_or_else(|| vec![Value::default()]);
    shell.spend(stacks.len() * stacks.len());
    if shell.is_spent() && stacks.len() > 1 { vec![scalar(Hole::Unknown.char())] } else { stacks }
}

/// Goes back to where the shell has been. With an unset value there is nowhere to go.
fn go_to_one_of(shell: &mut Evaluator<'_>, places: &[Value]) -> Outcome {
    let mark = shell.scope.mark();
    shell.assign("OLDPWD", vec![scalar(shell.cwd())]);
    if places.iter().any(|place| place.is_empty()) {
        shell.admit(shell.scope.before(mark));
    }
    let go = |place: &Value| match place.first() {
        Some(place) => Outcome { ok: Some(shell.dirs.moved_to(vec![place.clone()])), failed: None },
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
        let unseen = if self.is_spent() { MAX_UNSEEN_BYTES_WHEN_SPENT } else { MAX_UNSEEN_BYTES };
        let longest = self.machine.root().len() + unseen;
        if searches {
            destination = Hole::Unknown.char().into();
        } else if destination.len() > longest && self.machine.kind(&target.path).is_none() {
            let kept = path::ancestors(&destination).find(|above| above.len() < longest - 8);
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
        Outcome { ok: Some(self.dirs.moved_to(vec![destination])), failed: (!is_there).then(|| self.dirs.clone()) }
    }
}
