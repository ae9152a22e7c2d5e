//! Perl's functions, by their names without a package. `s///` and `<>` stand for those operators.

use super::Does::*;

pub const TABLE: super::Table = &[
    (Print, "print printf say warn die syswrite"),
    (Import, "import"),
    (Module, "module: strict warnings utf8 feature open autodie integer bigint Cwd Encode JSON JSON::PP POSIX Data::Dumper
        Digest::MD5 Digest::SHA File::Basename File::Copy File::Find File::Path File::Slurp File::Spec File::Temp
        List::Util MIME::Base64 Time::HiRes Time::Local URI::Escape LWP::Simple"),
    (Arguments(0), "@ARGV"),
    (Environment, "%ENV"),
    (Summarize, "length defined exists index rindex int abs sqrt log exp sin cos hex oct ord rand srand time sleep exit eof
        close closedir binmode tell seek pos ref wantarray floor ceil md5_hex sha1_hex sha256_hex"),
    (Keep, "sort reverse uniq shuffle"),
    (Each, "map grep first any"),
    (Keys, "keys"),
    (Add, "push"),
    (Mutate, "pop shift unshift splice delete undef chop read sysread s///"),
    (Format, "sprintf"),
    (Decode, "decode_base64 pack"),
    (JoinPath, "catfile catdir"),
    (ResolvePath, "abs_path realpath rel2abs"),
    (Parent, "dirname"),
    (BaseName, "basename"),
    (WorkingDirectory, "cwd getcwd"),
    (TempFile, "tempdir"),
    (Open, "open"),
    (Read, "read_file"),
    (ReadArguments, "<>"),
    (Inspect, "stat lstat readlink"),
    (Walk, "find finddepth"),
    (Glob, "glob"),
    (Write, "write_file truncate"),
    (Append, "append_file"),
    (MakeDirectory, "mkdir make_path mkpath"),
    (Delete, "unlink rmdir"),
    (DeleteTree, "remove_tree rmtree"),
    (Copy, "copy cp"),
    (Move, "rename move mv"),
    (Link, "symlink link"),
    (ChangeMode, "chmod chown"),
    (ChangeDirectory, "chdir"),
    (Shell, "system exec readpipe"),
    (Evaluate, "eval"),
    (Connect, "get head"),
    (Compute, "chomp lc uc lcfirst ucfirst chr substr split join scalar values each unpack quotemeta localtime gmtime
        strftime readline readdir opendir getc getpwuid getgrgid sum min max reduce encode decode encode_json decode_json
        to_json from_json encode_base64 uri_escape uri_unescape timelocal timegm Dumper"),
];
