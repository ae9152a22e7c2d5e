//! `cd`, `pushd` and `popd`.

use super::{has, options};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::eval::process::{Follow, Outcome, Value, scalar};
use crate::eval::shells::bourne::state::Bourne;
use crate::facts::effects::Purpose;
use crate::parse::syntax::Span;

const STACK: &str = "DIRSTACK";
/// Every later command pays for the length of its directory, so one that is not on the disk is followed only this much
/// further than the project's own path is long, and less far once the budget is spent.
const MAX_UNSEEN_BYTES: usize = 256;
const MAX_UNSEEN_BYTES_WHEN_SPENT: usize = 32;

pub fn change(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    shell.process.recorder.note_purpose(Purpose::ChangeDirectory);
    let pushes = argv.first().is_some_and(|name| name == "pushd");
    let (flags, operands) = options(argv, "");
    if !pushes && flags.iter().any(|(letter, _)| !"LPe@qs".contains(*letter)) {
        return shell.process.status(Some(false));
    }
    let word = match operands.first().map(String::as_str) {
        None | Some("+1" | "+2") if pushes => Hole::Unknown.char().into(),
        // zsh's `cd old new` changes that much of the working directory's name.
        Some(_) if operands.len() == 2 && shell.is_zsh() => Hole::Unknown.char().into(),
        None => shell.process.variable("HOME"),
        Some("-") if shell.process.visible("OLDPWD").is_none() => {
            shell.process.holes.labelled(Hole::Unknown, "$OLDPWD")
        }
        Some("-") => return go_to_one_of(shell, &shell.process.lookup("OLDPWD").unwrap_or_default()),
        Some(word) => word.into(),
    };
    let here = shell.process.cwd().to_owned();
    let outcome = shell.change_directory(&word, has(&flags, "P"));
    if pushes {
        let stacks = stacks(shell);
        let push = |stack: &Value| Value::new([shell.process.budget.afford_all(stack), vec![here.clone()]].concat());
        let mut pushed: Vec<Value> = stacks.iter().map(push).collect();
        pushed.extend(stacks.into_iter().filter(|_| outcome.failed.is_some()));
        shell.process.assign(STACK, pushed);
    }
    outcome
}

pub fn pop(shell: &mut Bourne<'_, '_>, _: &[String], _: &[Span]) -> Outcome {
    shell.process.recorder.note_purpose(Purpose::ChangeDirectory);
    let stacks = stacks(shell);
    let tops: Vec<Value> = stacks.iter().map(|stack| stack.last().map(scalar).unwrap_or_default()).collect();
    let rests = stacks
        .iter()
        .map(|stack| Value::new(shell.process.budget.afford_all(stack.split_last().map_or(&[], |(_, rest)| rest))))
        .collect();
    shell.process.assign(STACK, rests);
    go_to_one_of(shell, &tops)
}

/// What the directory stack may hold. With no budget left, one unknown entry stands for several possible stacks,
/// or for all but the top of a deep one.
fn stacks(shell: &mut Bourne<'_, '_>) -> Vec<Value> {
    let stacks = shell.process.lookup(STACK).unwrap_or_else(|| vec![Value::Empty]);
    shell.process.budget.spend(stacks.len() * stacks.len());
    let unknown = String::from(Hole::Unknown.char());
    match stacks.as_slice() {
        _ if !shell.process.budget.is_spent() => stacks,
        [only] if only.len() <= 2 => stacks,
        [only] => vec![Value::new([unknown].into_iter().chain(only.last().cloned()).collect())],
        _ => vec![scalar(unknown)],
    }
}

/// Goes back to where the shell has been. With an unset value there is nowhere to go.
fn go_to_one_of(shell: &mut Bourne<'_, '_>, places: &[Value]) -> Outcome {
    let mark = shell.process.scope.mark();
    shell.process.assign("OLDPWD", vec![scalar(shell.process.cwd())]);
    if places.iter().any(|place| place.is_empty()) {
        shell.process.admit(shell.process.scope.before(mark));
    }
    let go = |place: &Value| match place.first() {
        Some(place) => Outcome { ok: Some(shell.process.dirs.moved_to(vec![place.clone()])), failed: None },
        None => shell.process.status(Some(false)),
    };
    places.iter().map(go).fold(Outcome::default(), Outcome::or)
}

impl Bourne<'_, '_> {
    /// Moves the shell. Unless the directory is known to exist, that may fail and leave it where it is.
    fn change_directory(&mut self, word: &str, is_physical: bool) -> Outcome {
        if word.chars().all(|character| character == Hole::Perhaps.char()) {
            return self.process.succeeds();
        }
        // The shell takes `..` off the path as written, before any symlink is followed.
        let absolute = self.process.absolute(word);
        let is_as_written = is_physical || !path::is_absolute(&absolute) || path::is_normal(&absolute);
        let as_written = self.process.target(word, Follow::Yes);
        let climbed = as_written.climbed;
        let target =
            if is_as_written { as_written } else { self.process.target(&path::normalize(&absolute), Follow::Yes) };
        let mut destination = if is_physical { target.path.clone() } else { target.named };
        let searches = !path::is_absolute(word) && !word.starts_with('.') && self.process.visible("CDPATH").is_some();
        let unseen = if self.process.budget.is_spent() { MAX_UNSEEN_BYTES_WHEN_SPENT } else { MAX_UNSEEN_BYTES };
        let longest = self.process.machine.root().len() + unseen;
        if searches {
            destination = Hole::Unknown.char().into();
        } else if destination.len() > longest && self.process.machine.kind(&target.path).is_none() {
            let kept = path::ancestors(&destination).find(|above| above.len() < longest - 8);
            destination = match kept {
                Some(above) => path::join(above, &String::from(Hole::Name.char())),
                None => Hole::Unknown.char().into(),
            };
        }
        if climbed {
            self.process.disk.note_climb(destination.clone());
        }
        let is_there = self.process.is_directory(&target.path) || text::has_wildcard(word);
        let mark = self.process.scope.mark();
        self.process.assign("OLDPWD", vec![scalar(self.process.cwd())]);
        if !is_there {
            self.process.admit(self.process.scope.before(mark));
        }
        Outcome {
            ok: Some(self.process.dirs.moved_to(vec![destination])),
            failed: (!is_there).then(|| self.process.dirs.clone()),
        }
    }
}
