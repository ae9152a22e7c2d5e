//! Whatever real bash or zsh runs was predicted. `BASHGUARD_SEEDS=0..20000` tries more scripts than the usual 300.

mod scripts;

use std::fs;
use std::process::{Command as Process, Stdio};

use bashguard_core::syntax::Shell;

use crate::support::stubs::{Stage, seeds};

/// An uncertain `IFS`, export or `local`; too many pairings of values; a slice or `shift` past a word that may be
/// several; a `cd` with a wrong option.
const ONCE_SURPRISING: [u64; 13] = [2037, 3320, 3523, 3829, 7993, 8444, 9016, 9321, 14169, 15165, 16718, 17253, 18702];

#[test]
fn what_bash_runs_was_predicted() {
    compare("bash", Shell::Bash, &ONCE_SURPRISING);
}

#[test]
fn what_zsh_runs_was_predicted() {
    assert!(Process::new("zsh").arg("--version").output().is_ok(), "zsh is needed; scripts/test installs it");
    compare("zsh", Shell::Zsh, &[]);
}

fn compare(program: &str, shell: Shell, further_seeds: &[u64]) {
    let mut stage = Stage::set_up();
    for seed in seeds(300).chain(further_seeds.iter().copied()) {
        let script = scripts::script(seed, shell);
        fs::write(&stage.log, "").unwrap();
        // A few scripts double a value in nested loops, and would run for hours. What they ran until then still counts.
        let mut real = Process::new("timeout");
        real.args(["-s", "KILL", "5", program, "-c", &script]).env_clear().envs(stage.variables());
        real.current_dir(&stage.work)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        stage.compare(seed, &script, shell, &fs::read_to_string(&stage.log).unwrap());
    }
    stage.finish();
}
