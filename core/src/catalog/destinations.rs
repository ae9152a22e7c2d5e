//! How programs are pointed at a host or a context.

knowledge!("destinations");

/// What a destination is the name of. All but the first two are contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DestinationKind {
    Host,
    /// A branch that is changed on a hosting service, with no git command.
    Branch,
    KubeContext,
    DockerContext,
    AwsProfile,
    GcloudConfiguration,
    GcloudProject,
    AzureSubscription,
    TerraformWorkspace,
    PulumiStack,
    Project,
    App,
    /// What a word with the role `context` names.
    Context,
}

/// One way in which some programs choose a destination. They take it from their words, else from their variables,
/// else from a switch earlier in the call, else from a file, else they use their default.
pub struct Pointer {
    pub kind: DestinationKind,
    /// The first spellings of their entries in the program table.
    pub programs: &'static [&'static str],
    /// One spelling of each flag is enough, where the table has the flag.
    pub flags: &'static [&'static str],
    /// A `database` word may be a URL, so one that cannot be seen may name any host.
    pub takes_urls: bool,
    /// The first operand is a host.
    pub takes_operand: bool,
    pub variables: &'static [&'static str],
    /// Files in the working directory from which the programs read those variables themselves.
    pub env_files: &'static [&'static str],
    /// Flags and variables with which no destination of this kind is used, unless `flags` names one.
    pub displaced_by: &'static [&'static str],
    /// Commands, of any program, that choose a destination of this kind for later ones.
    pub switches: &'static [Switch],
    /// The choice holds for one working directory, and `directory` lies there, not in the home directory.
    pub is_per_directory: bool,
    pub directory: &'static str,
    pub windows_directory: &'static str,
    /// Moves `directory`.
    pub directory_variable: &'static str,
    /// In `directory`. A `*` stands for the name that the pointer before this one gave.
    pub file: &'static str,
    /// Names another file.
    pub file_flag: &'static str,
    /// Names a list of other files, of which the first with a value counts.
    pub file_variable: &'static str,
    pub layout: FileLayout,
    pub key: &'static str,
    pub default: &'static str,
    /// Subcommands that use no destination. A final `*` stands for any text.
    pub offline: &'static [&'static str],
}

pub struct Switch {
    /// A program as it is typed, and its subcommands. The name is the operand after them, unless `flags` has it.
    pub words: &'static [&'static str],
    /// The first that is given counts.
    pub flags: &'static [&'static str],
    /// It holds only for the command that it runs.
    pub is_passing: bool,
}

/// Where in a file the name stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileLayout {
    /// It is all that the file holds.
    Whole,
    /// After `key`, in YAML, JSON or INI.
    Keyed,
    /// The Azure CLI's list of subscriptions.
    Azure,
    /// OpenSSH's client settings, which give aliases their hosts.
    Ssh,
}

impl Pointer {
    const EMPTY: Self = Self {
        kind: DestinationKind::Host,
        programs: &[],
        flags: &[],
        takes_urls: false,
        takes_operand: false,
        variables: &[],
        env_files: &[],
        displaced_by: &[],
        switches: &[],
        is_per_directory: false,
        directory: "",
        windows_directory: "",
        directory_variable: "",
        file: "",
        file_flag: "",
        file_variable: "",
        layout: FileLayout::Whole,
        key: "",
        default: "",
        offline: &[],
    };
}

impl Switch {
    const EMPTY: Self = Self { words: &[], flags: &[], is_passing: false };
}

impl DestinationKind {
    pub fn is_context(self) -> bool {
        !matches!(self, Self::Host | Self::Branch)
    }

    /// What a person calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Branch => "branch",
            Self::KubeContext => "kube context",
            Self::DockerContext => "Docker context",
            Self::AwsProfile => "AWS profile",
            Self::GcloudConfiguration => "gcloud configuration",
            Self::GcloudProject => "Google Cloud project",
            Self::AzureSubscription => "Azure subscription",
            Self::TerraformWorkspace => "Terraform workspace",
            Self::PulumiStack => "Pulumi stack",
            Self::Project => "project",
            Self::App => "app",
            Self::Context => "context",
        }
    }
}

#[test]
fn every_program_is_the_name_of_an_entry() {
    let table = super::table::Table::default();
    for program in POINTERS.iter().flat_map(|pointer| pointer.programs) {
        assert_eq!(table.invocation(&[program.to_string()]).map(|call| call.name), Some(*program));
    }
}
