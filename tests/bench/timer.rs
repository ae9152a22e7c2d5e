//! Times programs for the benchmarks. Starting a process from Node costs more than a whole hook call.
//!
//! It reads `{"programs": [argv…], "inputs": [file…]}`. The programs take turns on each input, so that their ratios
//! hold on a noisy machine. For each program it writes the milliseconds and peak kilobytes of every run.

use std::fs::File;
use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(serde::Deserialize)]
struct Plan {
    programs: Vec<Vec<String>>,
    inputs: Vec<String>,
}

fn main() -> io::Result<()> {
    let Plan { programs, inputs } = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let mut runs = vec![Vec::new(); programs.len()];
    for input in &inputs {
        for (argv, runs) in programs.iter().zip(&mut runs) {
            let mut command = Command::new(&argv[0]);
            command.args(&argv[1..]).stdin(File::open(input)?).stdout(Stdio::null()).stderr(Stdio::null());
            let start = Instant::now();
            let (code, kilobytes) = run(&mut command)?;
            runs.push((start.elapsed().as_secs_f64() * 1000.0, kilobytes));
            // A hook may deny by exiting 2.
            if !matches!(code, Some(0 | 2)) {
                return Err(io::Error::other(format!("{} failed on {input}", argv[0])));
            }
        }
    }
    println!("{}", serde_json::to_string(&runs)?);
    Ok(())
}

#[cfg(target_os = "linux")]
fn run(command: &mut Command) -> io::Result<(Option<i32>, Option<libc::c_long>)> {
    let (child, mut status) = (command.spawn()?.id().cast_signed(), 0);
    // SAFETY: `rusage` is plain numbers, and the call only writes to it and to `status`.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        if libc::wait4(child, &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    Ok((libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)), Some(usage.ru_maxrss)))
}

#[cfg(not(target_os = "linux"))]
fn run(command: &mut Command) -> io::Result<(Option<i32>, Option<i64>)> {
    Ok((command.status()?.code(), None))
}
