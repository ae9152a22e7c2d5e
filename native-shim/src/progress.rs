//! Shows how far the module's long work on files has come.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bashguard_core::api::SystemDisk;
use indicatif::{ProgressBar, ProgressStyle};

pub const DISK: SystemDisk = SystemDisk { on_progress: Some(show) };

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

/// The bar draws only where the standard error is a terminal.
fn show(percent: u8) {
    static START: OnceLock<Instant> = OnceLock::new();
    static BAR: OnceLock<ProgressBar> = OnceLock::new();
    if START.get_or_init(Instant::now).elapsed() < PATIENCE {
        return;
    }
    let style = || ProgressStyle::with_template("{wide_bar} {percent:>3}%").expect("the template is well formed");
    let bar = BAR.get_or_init(|| ProgressBar::new(100).with_style(style()));
    if percent < 100 { bar.set_position(percent.into()) } else { bar.finish_and_clear() }
}
