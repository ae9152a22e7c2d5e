//! Values that stand as holes because they come from a secret file or hold a password, but that say where a command
//! points. Only a host's or a context's name is ever taken from one.

use super::Process;
use crate::base::address::Address;
use crate::base::text::{self, Hole};
use crate::facts::destinations::{Destination, DestinationKind};
use crate::facts::effects::Action;

/// Past this, a word is taken as it stands, holes and all.
const MAX_READINGS: usize = 8;
const MAX_VALUE_BYTES: usize = 4096;

impl Process<'_> {
    /// Remembers the value behind a word that is one hole.
    pub fn note_hidden(&self, word: &str, value: &str) {
        if let Some(hole) = word.parse().ok().filter(|&hole| text::is_hole(hole)) {
            self.holes.remember(hole, address_only(value));
        }
    }

    /// The value of a line of an env file, with its quotes removed, its variables filled in, and no secret.
    pub fn setting(&self, name: &str, written: &str) -> String {
        let (written, unknown) = (written.trim(), || self.holes.labelled(Hole::Unknown, &format!("${name}")));
        let is_secret = self.machine.is_secret_variable(name) && Address::url(written).is_none();
        if is_secret || written.len() > MAX_VALUE_BYTES || written.contains("$(") || written.contains('`') {
            return unknown();
        }
        let quoted = |quote: char| Some(written.strip_prefix(quote)?.split_once(quote)?.0);
        if let Some(literal) = quoted('\'') {
            return address_only(&text::sanitize(literal));
        }
        let value = quoted('"').or(written.split(" #").next()).unwrap_or_default();
        let mut pieces = value.split('$');
        let mut filled = text::sanitize(pieces.next().unwrap_or_default()).into_owned();
        for piece in pieces {
            let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
            let (variable, rest) = match piece.strip_prefix('{').and_then(|braced| braced.split_once('}')) {
                Some(parts) => parts,
                None => piece.split_at(piece.find(|character| !is_in_name(character)).unwrap_or(piece.len())),
            };
            match self.readings(&self.variable(variable)).as_slice() {
                [only] if filled.len() + only.len() <= MAX_VALUE_BYTES => filled.push_str(only),
                _ => filled.push_str(&unknown()),
            }
            filled.push_str(&text::sanitize(rest));
        }
        address_only(&filled)
    }

    /// What a word may be, with the hidden values that are known put in.
    pub fn readings(&self, word: &str) -> Vec<String> {
        if text::is_known(word) || word.len() > MAX_VALUE_BYTES {
            return vec![word.into()];
        }
        let mut readings = vec![String::new()];
        for piece in word.split_inclusive(text::is_hole) {
            let (before, hole) = piece.split_at(text::known_prefix(piece).len());
            let mut values = hole.parse().map(|hole| self.holes.remembered(hole)).unwrap_or_default();
            if values.is_empty() || values.len() * readings.len() > MAX_READINGS {
                values = vec![hole.into()];
            }
            let extend =
                |start: &String| values.iter().map(|value| format!("{start}{before}{value}")).collect::<Vec<_>>();
            readings = readings.iter().flat_map(extend).collect();
        }
        readings
    }

    /// Records a connection to the host of a URL or a `user@host:port`.
    pub fn connect(&mut self, address: &str, read_only: bool) {
        let host = Address::parse(address).known_host();
        let is_computed = host.is_none();
        self.record(Action::Connect { host, read_only });
        if is_computed {
            for reading in self.readings(address) {
                self.point_at(Destination::new(DestinationKind::Host, Address::parse(&reading).host));
            }
        }
    }

    /// Notes where the current command points.
    pub fn point_at(&mut self, destination: Destination) {
        if let Some(command) = self.recorder.command_mut()
            && !destination.name.is_empty()
            && !command.destinations.iter().rev().take(MAX_READINGS).any(|known| *known == destination)
        {
            command.destinations.push(destination);
        }
    }
}

/// Of a URL, only what says where it leads. Its login and its query may hold a password.
fn address_only(value: &str) -> String {
    let Some(url) = Address::url(value) else { return value.into() };
    let hosts = url.authority.rsplit('@').next().and_then(|hosts| hosts.split(';').next()).unwrap_or_default();
    let in_query = url.rest.split(['?', '&']).find(|pair| pair.starts_with("host=")).unwrap_or_default();
    format!("{}://{hosts}/?{in_query}", url.scheme.unwrap_or_default())
}
