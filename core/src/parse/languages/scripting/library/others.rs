//! The commonest calls of the languages that are read only roughly.

use super::Does::*;

pub const PHP: super::Table = &[
    (Print, "echo print printf print_r var_dump var_export"),
    (Variable, "getenv"),
    (Decode, "base64_decode"),
    (Open, "fopen"),
    (Read, "file_get_contents readfile file parse_ini_file"),
    (Glob, "glob"),
    (Write, "file_put_contents"),
    (Append, "touch"),
    (MakeDirectory, "mkdir"),
    (Delete, "unlink rmdir"),
    (Copy, "copy"),
    (Move, "rename"),
    (ChangeDirectory, "chdir"),
    (Shell, "system exec shell_exec passthru popen"),
    (Evaluate, "eval"),
];

pub const LUA: super::Table = &[
    (Print, "print  io: write"),
    (Variable, "os: getenv"),
    (Open, "io: open"),
    (Read, "io: lines"),
    (Delete, "os: remove"),
    (Move, "os: rename"),
    (Shell, "os: execute  io: popen"),
];

pub const R: super::Table = &[
    (Print, "print cat message"),
    (Variable, "Sys: getenv"),
    (JoinPath, "file: path"),
    (ExpandUser, "path: expand"),
    (Read, "readLines"),
    (Delete, "unlink  file: remove"),
    (Copy, "file: copy"),
    (Move, "file: rename"),
    (ChangeDirectory, "setwd"),
    (Shell, "system"),
];

pub const JULIA: super::Table = &[
    (Print, "print println"),
    (JoinPath, "joinpath"),
    (ExpandUser, "expanduser"),
    (Home, "homedir"),
    (Open, "open"),
    (Read, "read readlines"),
    (Delete, "rm"),
    (Copy, "cp"),
    (Move, "mv"),
    (ChangeDirectory, "cd"),
];

pub const ELIXIR: super::Table = &[
    (Print, "IO: puts inspect write"),
    (Variable, "System: get_env fetch_env!"),
    (JoinPath, "Path: join"),
    (ExpandUser, "Path: expand"),
    (Home, "System: user_home user_home!"),
    (Read, "File: read read!"),
    (Write, "File: write write!"),
    (Delete, "File: rm rm! rmdir rmdir!"),
    (DeleteTree, "File: rm_rf rm_rf!"),
    (Copy, "File: cp cp! cp_r cp_r!"),
    (Move, "File: rename rename!"),
    (ChangeDirectory, "File: cd cd!"),
    (Shell, "System: shell"),
    (Spawn, "System: cmd"),
];
