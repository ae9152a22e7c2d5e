//! The closed sets of words that entries are written in. `docs/program-table.md` says what each means.

use crate::parse::languages::Language;

/// Declares an enum together with the word for each variant.
macro_rules! vocabulary {
    ($(#[$attribute:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident = $word:literal),+ }
     $(, $in_language:ident = $before:literal _ $after:literal)*) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$mark])* $variant,)+
            $($in_language(Language),)*
        }

        impl $name {
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None$(.or_else(|| {
                        language(word.strip_prefix($before)?.strip_suffix($after)?).map(Self::$in_language)
                    }))*,
                }
            }
        }
    };
}

pub(super) use vocabulary;

vocabulary! {
    /// What a program takes a word for.
    Role {
        Text = "text",
        Read = "read",
        ReadTree = "read-tree",
        Load = "load",
        List = "list",
        Upload = "upload",
        Write = "write",
        Edit = "edit",
        Append = "append",
        Create = "create",
        WriteInto = "write-into",
        Delete = "delete",
        DeleteTree = "delete-tree",
        Mode = "mode",
        ModeTree = "mode-tree",
        Device = "device",
        Chdir = "chdir",
        Connect = "connect",
        Database = "database",
        Subject = "subject",
        Context = "context",
        Env = "env",
        Command = "command",
        PackageCommand = "package-command",
        Shell = "shell",
        Script = "script",
        Program = "program",
        Container = "container",
        Remote = "remote",
        Mount = "mount",
        Task = "task"
    },
    Source = "@" _ "",
    SourceFile = "@" _ "-file"
}

vocabulary! {
    /// What a program does besides what the roles of its words say.
    DeclaredEffect {
        Inspect = "inspect",
        Change = "change",
        WriteHere = "write-here",
        Build = "build",
        Query = "query",
        Network = "network",
        Install = "install",
        Discard = "discard",
        DiscardEdits = "discard-edits",
        Unknown = "unknown",
        DestroyData = "destroy-data",
        RemoveVolume = "remove-volume",
        DestroyResource = "destroy-resource",
        Publish = "publish",
        Privilege = "privilege",
        PrivilegedContainer = "privileged-container",
        SystemChange = "system-change",
        Power = "power",
        KillAll = "kill-all",
        Disk = "disk",
        GuardChange = "guard-change"
    },
    Stdin = "stdin:" _ ""
}

vocabulary! {
    /// What a program prints.
    #[derive(Default)]
    Output {
        #[default]
        Unknown = "unknown",
        Same = "same",
        Lines = "lines",
        Summary = "summary",
        Paths = "paths",
        Name = "name",
        Download = "download",
        Decoded = "decoded",
        Decrypted = "decrypted",
        Secrets = "secrets",
        Credential = "credential",
        Environment = "environment"
    }
}

vocabulary! {
    /// How a program's flags are written.
    #[derive(Default)]
    Syntax {
        #[default]
        Gnu = "gnu",
        Ordered = "ordered",
        Go = "go",
        GoOrdered = "go-ordered",
        Windows = "windows",
        PowerShell = "powershell",
        None = "none"
    }
}

fn language(word: &str) -> Option<Language> {
    Some(match word {
        "sed" => Language::Sed,
        "awk" => Language::Awk,
        "jq" => Language::Jq,
        "sql" => Language::Sql,
        "redis" => Language::Redis,
        "mongo" => Language::Mongo,
        "python" => Language::Python,
        "js" => Language::JavaScript,
        "ruby" => Language::Ruby,
        "perl" => Language::Perl,
        "php" => Language::Php,
        "lua" => Language::Lua,
        "r" => Language::R,
        "julia" => Language::Julia,
        "elixir" => Language::Elixir,
        _ => return None,
    })
}

impl Role {
    pub fn only_reads(self) -> bool {
        matches!(
            self,
            Self::Text
                | Self::Read
                | Self::ReadTree
                | Self::Load
                | Self::List
                | Self::Chdir
                | Self::Subject
                | Self::Context
        )
    }

    /// Whether the word is the path of a file or a directory.
    pub fn is_path(self) -> bool {
        let is_read =
            matches!(self, Self::Read | Self::ReadTree | Self::Load | Self::List | Self::Upload | Self::Chdir);
        let is_written = matches!(
            self,
            Self::Write | Self::Edit | Self::Append | Self::Create | Self::WriteInto | Self::Mode | Self::ModeTree
        );
        is_read || is_written || matches!(self, Self::Delete | Self::DeleteTree | Self::Script | Self::SourceFile(_))
    }

    /// Whether the word starts a command that takes all the words after it.
    pub fn is_command(self) -> bool {
        matches!(self, Self::Command | Self::PackageCommand)
    }
}

impl DeclaredEffect {
    /// Whether a command that does no more than this could be approved.
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::Inspect | Self::Query | Self::Build)
    }
}

impl Syntax {
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Ordered | Self::GoOrdered)
    }

    pub fn ignores_case(self) -> bool {
        matches!(self, Self::Windows | Self::PowerShell)
    }
}

/// The syntax of a subcommand that names none.
pub fn inherited_syntax(parent: &str) -> &str {
    if parent == "ordered" { "gnu" } else { parent }
}
