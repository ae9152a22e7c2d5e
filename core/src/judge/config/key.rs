//! The model's key. It is looked up at each call, and has no `Debug` or `Display`, so that it cannot be logged.

use std::net::IpAddr;

use super::{Mistake, Provider, SettingsText, variable};
use crate::base::address::Address;
use crate::base::host::{FileKind, Host};
use crate::base::path;

const MAX_LINKS: usize = 8;

pub(crate) struct ApiKey {
    pub secret: String,
    /// `env NAME` or `file PATH`.
    pub origin: String,
}

impl ApiKey {
    /// The key, unless it would travel in clear.
    pub fn find(host: &dyn Host, provider: &Provider) -> Result<Option<Self>, Mistake> {
        let key = Self::stored(host, provider)?;
        if key.is_some() && is_in_clear(&provider.endpoint) {
            let cause = "the key is not sent over `http://` to another machine; use `https://`, or `needs_key = false`";
            return Err(Mistake::new(&provider.endpoint, cause));
        }
        Ok(key)
    }

    /// The variable, then the file. A missing or empty file means no key.
    pub fn stored(host: &dyn Host, provider: &Provider) -> Result<Option<Self>, Mistake> {
        if let Some(secret) = variable(host, &provider.api_key_env) {
            return Self::new(&secret, "env", &provider.api_key_env).map(Some);
        }
        let Some(file) = &provider.api_key_file else { return Ok(None) };
        let Some(source) = SettingsText::read(host, file)?.filter(|source| !source.text.trim().is_empty()) else {
            return Ok(None);
        };
        if let Some(mode) = mode(host, file).filter(|mode| mode & 0o077 != 0) {
            let fix = format!("run `chmod 600 {}`", crate::base::text::quote(file));
            return Err(Mistake::new(file, format!("others can use this key file (mode {mode:04o}); {fix}")));
        }
        Self::new(source.text.trim(), "file", file).map(Some)
    }

    fn new(secret: &str, kind: &str, name: &str) -> Result<Self, Mistake> {
        if !is_well_formed_key(secret) {
            return Err(Mistake::new(name, "it must hold the key alone: one word of printable ASCII"));
        }
        Ok(Self { secret: secret.into(), origin: format!("{kind} {name}") })
    }
}

fn is_in_clear(endpoint: &str) -> bool {
    let Address { scheme, host, .. } = Address::parse(endpoint);
    let is_loopback = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    scheme != Some("https") && !is_loopback
}

/// Whether the text can stand in an HTTP header as a key.
pub fn is_well_formed_key(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The permission bits of the file that the path leads to, where the platform has them.
fn mode(host: &dyn Host, file: &str) -> Option<u32> {
    let mut file = file.to_owned();
    for _ in 0..MAX_LINKS {
        let found = host.stat(&file).ok()?;
        if found.kind != FileKind::Symlink {
            return found.mode.filter(|_| !path::is_windows(&file));
        }
        let target = host.read_link(&file).ok()?;
        // Left for the host to resolve: a `..` may cross a linked directory.
        file = if path::is_absolute(&target) { target } else { format!("{}/{target}", path::parent(&file)?) };
    }
    Some(0o777)
}
