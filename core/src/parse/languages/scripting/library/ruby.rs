use super::Does::*;

pub const TABLE: super::Table = &[
    (Print, "puts print p pp printf putc warn abort raise  any: puts print write printf"),
    (Import, "require"),
    (Include, "include"),
    (Module, "module: base64 csv date digest fileutils json open3 pathname pp securerandom set shellwords tempfile time
        tmpdir uri yaml  module: net/http"),
    (Constant, "STDIN STDOUT STDERR RUBY_VERSION RUBY_PLATFORM"),
    (Arguments(0), "ARGV"),
    (Environment, "ENV"),
    (Summarize, "Integer Float rand sleep exit  Math: *  any: size length count to_i to_f empty? nil? include? key? has_key?
        start_with? end_with? match? is_a? zero? even? odd? index round floor ceil abs ord hexdigest success?"),
    (Keep, "String  any: to_s to_a dup freeze sort uniq compact  Path: realpath cleanpath"),
    (Each, "any: each each_with_index map flat_map collect select filter reject find any? all? none? sort_by group_by"),
    (Get, "any: fetch"),
    (Keys, "any: keys"),
    (Add, "any: push append"),
    (Mutate, "any: pop shift unshift insert delete clear concat replace merge! gsub! sub! strip! chomp! map! sort! uniq!"),
    (Format, "format sprintf"),
    (JoinText, "any: join"),
    (Split, "any: split"),
    (Decode, "Base64: decode64 strict_decode64 urlsafe_decode64  any: unpack unpack1"),
    (MakePath, "Pathname  Pathname: new  Path: join"),
    (JoinPath, "File: join"),
    (Parent, "File: dirname  Path: parent dirname"),
    (BaseName, "File: basename  Path: basename"),
    (ExpandUser, "File: expand_path absolute_path realpath  Path: expand_path"),
    (Home, "Dir: home"),
    (WorkingDirectory, "Dir: pwd getwd  FileUtils: pwd"),
    (TempDirectory, "Dir: tmpdir"),
    (TempFile, "Dir: mktmpdir  Tempfile: new create"),
    (Open, "open  File: open new  CSV: open  Path: open"),
    (Read, "File: read binread readlines foreach  IO: read binread readlines foreach  YAML: load_file safe_load_file
        JSON: load_file  CSV: read foreach  Path: read readlines each_line"),
    (ReadArguments, "gets readline readlines  ARGF: read readlines each each_line gets"),
    (Inspect, "File: exist? exists? file? directory? symlink? size stat mtime readable? zero?  Dir: exist? empty?
        Path: exist? file? directory?"),
    (Names, "Dir: entries children each_child foreach"),
    (Children, "Path: children each_child"),
    (Glob, "Dir: glob []"),
    (GlobIn(false), "Path: glob"),
    (Write, "File: write binwrite truncate  IO: write binwrite  Path: write"),
    (Append, "FileUtils: touch"),
    (MakeDirectory, "Dir: mkdir  FileUtils: mkdir mkdir_p makedirs mkpath  Path: mkdir mkpath"),
    (Delete, "File: delete unlink  Dir: delete rmdir unlink  FileUtils: rm rm_f remove remove_file rmdir  Path: delete unlink rmdir"),
    (DeleteTree, "FileUtils: rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure  Path: rmtree"),
    (Copy, "FileUtils: cp cp_r copy copy_file copy_entry install"),
    (Move, "File: rename  FileUtils: mv move  Path: rename"),
    (Link, "File: symlink link  FileUtils: ln ln_s ln_sf symlink"),
    (ChangeMode, "File: chmod chown  FileUtils: chmod chmod_R chown chown_R"),
    (ChangeDirectory, "Dir: chdir  FileUtils: cd chdir"),
    (Shell, "system exec spawn  Kernel: system exec  Process: spawn  IO: popen  Open3: capture2 capture2e capture3 popen3"),
    (Evaluate, "eval instance_eval"),
    (Connect, "Net.HTTP: get get_response post post_form  URI: open"),
    (Compute, "Array URI loop lambda proc BEGIN END StandardError  JSON: parse generate pretty_generate  Time: *  Date: *
        YAML: load safe_load  Base64: *  SecureRandom: *  Digest.SHA256: hexdigest  Digest.MD5: hexdigest  CSV: parse
        URI: parse encode_www_form_component decode_www_form_component  Hash: new  Array: new  Set: new  Regexp: new escape
        File: extname  Shellwords: escape
        any: strip lstrip rstrip chomp chop upcase downcase capitalize gsub sub tr squeeze scan match lines chars bytes
        reverse ljust rjust center slice first last take drop min max min_by max_by sum inject reduce tally zip flatten
        transpose shuffle sample each_slice each_cons each_line each_char each_pair each_key each_value with_index times
        upto downto step values dig merge to_h to_sym to_json to_yaml inspect read readlines gets close flush strftime
        iso8601 chr pack message grep tap then encode force_encoding +"),
];
