//! An entry as it is written.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

/// What the table says of one program or subcommand. Deserialise it straight from TOML text: the order of its
/// `when` tests comes from their positions there.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub(super) syntax: Option<String>,
    pub(super) flags: String,
    pub(super) operands: Option<String>,
    pub(super) effects: Option<String>,
    pub(super) output: Option<String>,
    #[serde(deserialize_with = "in_written_order")]
    pub(super) when: Vec<(String, When)>,
    pub(super) like: Option<String>,
    pub(super) handler: Option<String>,
    #[serde(deserialize_with = "in_written_order")]
    pub(super) sub: Vec<(String, Entry)>,
    pub(super) examples: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct When {
    pub flags: String,
    pub operands: Option<String>,
    pub effects: Option<String>,
    pub output: Option<String>,
}

impl Entry {
    /// Each example of the entry and its subcommands: a command, and its complete effects.
    pub fn examples(&self) -> Vec<(&str, &str)> {
        let own = self.examples.iter().map(|(command, effects)| (command.as_str(), effects.as_str()));
        own.chain(self.sub.iter().flat_map(|(_, sub)| sub.examples())).collect()
    }

    /// This entry laid over the one that it is `like`.
    pub(super) fn over(self, base: Self) -> Self {
        let mut when = base.when;
        when.retain(|(test, _)| self.when.iter().all(|(own, _)| own != test));
        when.extend(self.when);
        let mut sub = self.sub;
        for (name, inherited) in base.sub {
            match sub.iter_mut().find(|(own, _)| *own == name) {
                Some((_, own)) if own.like.is_none() => *own = std::mem::take(own).over(inherited),
                Some(_) => {}
                None => sub.push((name, inherited)),
            }
        }
        Self {
            syntax: self.syntax.or(base.syntax),
            flags: format!("{} {}", self.flags, base.flags),
            operands: self.operands.or(base.operands),
            effects: self.effects.or(base.effects),
            output: self.output.or(base.output),
            when,
            like: base.like,
            handler: self.handler.or(base.handler),
            sub,
            examples: BTreeMap::new(),
        }
    }
}

fn in_written_order<'de, D: Deserializer<'de>, T: Deserialize<'de>>(table: D) -> Result<Vec<(String, T)>, D::Error> {
    let mut pairs = Vec::from_iter(BTreeMap::<toml::Spanned<String>, T>::deserialize(table)?);
    pairs.sort_unstable_by_key(|(key, _)| key.span().start);
    Ok(pairs.into_iter().map(|(key, value)| (key.into_inner(), value)).collect())
}
