use super::Does::*;

pub const TABLE: super::Table = &[
    (Unknown, "operator: attrgetter methodcaller call  string: Formatter"),
    (Print, "print exit quit SystemExit  sys: exit  pprint: pprint pp  json: dump  yaml: dump safe_dump  traceback: print_exc
        sys.stdout: write writelines  sys.stderr: write writelines  sys.stdout.buffer: write
        any: write writelines writerow writerows"),
    (Open, "open  io: open  codecs: open  gzip: open  bz2: open  lzma: open  Path: open"),
    (Summarize, "len int float bool isinstance any all hash id ord round abs range callable hasattr type
        any: startswith endswith count find rfind index rindex isdigit isalpha isalnum isspace isupper islower isnumeric
        isidentifier start end hexdigest digest tell total_seconds timestamp  Path: is_absolute is_relative_to"),
    (Keep, "str list tuple set frozenset sorted reversed iter  os: fspath  os.path: normpath  copy: copy deepcopy  sqlalchemy: text
        any: encode decode copy  Path: resolve absolute as_posix"),
    (Module, "module: __future__ ast base64 binascii bisect bz2 calendar codecs collections copy csv datetime decimal
        difflib dotenv fileinput fnmatch fractions functools glob gzip hashlib heapq hmac html httpx io itertools json
        locale lzma math operator os pathlib platform pprint random re requests secrets shlex shutil stat statistics string
        struct subprocess sys tempfile textwrap time toml tomli tomllib traceback typing unicodedata urllib uuid xml yaml
        zlib zoneinfo sqlite3 psycopg psycopg2  module.os: path  module.urllib: parse request error  module.xml.etree: ElementTree"),
    (Constant, "__name__ __file__  os: name linesep pathsep  math: pi e inf
        sys: version version_info platform executable prefix base_prefix maxsize path stdin byteorder
        string: ascii_letters ascii_lowercase ascii_uppercase digits punctuation"),
    (Arguments(1), "sys: argv"),
    (Environment, "os: environ"),
    (Separator, "os: sep  os.path: sep"),
    (Each, "map filter"),
    (Enumerate, "enumerate"),
    (Get, "any: get"),
    (Keys, "any: keys"),
    (Pairs, "any: items"),
    (Add, "any: append add extend"),
    (Mutate, "any: insert update pop popitem popleft appendleft remove discard clear sort reverse setdefault subtract"),
    (Format, "any: format"),
    (JoinText, "any: join"),
    (Split, "shlex: split  any: split"),
    (Decode, "base64: b64decode urlsafe_b64decode b32decode b85decode decodebytes  binascii: unhexlify a2b_base64
        bytes: fromhex  codecs: decode  zlib: decompress  gzip: decompress"),
    (Variable, "os: getenv"),
    (SetVariable, "os: putenv unsetenv"),
    (MakePath, "pathlib: Path PurePath PosixPath PurePosixPath  Path: joinpath"),
    (ResolvePath, "os.path: join abspath realpath"),
    (Parent, "os.path: dirname  Path: parent"),
    (BaseName, "os.path: basename  Path: name"),
    (Sibling, "Path: with_name with_suffix with_stem"),
    (ExpandUser, "os.path: expanduser  Path: expanduser"),
    (ExpandVariables, "os.path: expandvars"),
    (Home, "pathlib.Path: home"),
    (WorkingDirectory, "os: getcwd  pathlib.Path: cwd"),
    (TempDirectory, "tempfile: gettempdir"),
    (TempFile, "tempfile: mkdtemp mktemp TemporaryDirectory NamedTemporaryFile TemporaryFile"),
    (Read, "xml.etree.ElementTree: parse  Path: read_text read_bytes"),
    (ReadArguments, "fileinput: input"),
    (LoadDotenv, "dotenv: load_dotenv dotenv_values"),
    (Inspect, "os: stat lstat access readlink  os.path: exists lexists isfile isdir islink getsize getmtime getctime
        shutil: disk_usage  Path: exists is_file is_dir is_symlink stat lstat"),
    (Names, "os: listdir"),
    (Children, "os: scandir  Path: iterdir"),
    (Walk, "os: walk  Path: walk"),
    (Glob, "glob: glob iglob"),
    (GlobIn(false), "Path: glob"),
    (GlobIn(true), "Path: rglob"),
    (Write, "os: truncate  Path: write_text write_bytes"),
    (Append, "os: utime  Path: touch"),
    (MakeDirectory, "os: mkdir makedirs  Path: mkdir"),
    (Unpack, "shutil: unpack_archive  any: extractall"),
    (Delete, "os: remove unlink rmdir removedirs  Path: unlink rmdir"),
    (DeleteTree, "shutil: rmtree  send2trash: send2trash"),
    (Copy, "shutil: copy copy2 copyfile copytree  Path: copy"),
    (Move, "os: rename renames replace  shutil: move  Path: rename replace"),
    (Link, "os: symlink link"),
    (LinkTo, "Path: symlink_to hardlink_to"),
    (ChangeMode, "os: chmod chown lchown  shutil: chown  Path: chmod"),
    (ChangeDirectory, "os: chdir"),
    (Shell, "os: system popen  subprocess: getoutput getstatusoutput"),
    (Replace, "os: execv execvp"),
    (Spawn, "subprocess: run call check_call check_output Popen"),
    (Database("sqlite3"), "sqlite3: connect"),
    (Database("psql"), "psycopg: connect  psycopg2: connect"),
    (Query, "any: execute executemany executescript"),
    (Evaluate, "eval exec"),
    (Import, "import __import__"),
    (Connect, "urllib.request: urlopen  requests: get head post put patch delete  httpx: get head post put patch delete"),
    (Compute, "repr dict zip sum min max next chr hex bin oct bytes bytearray format divmod pow slice ascii input dir object
        Exception BaseException ValueError KeyError TypeError IndexError OSError IOError RuntimeError ImportError
        AttributeError AssertionError StopIteration FileNotFoundError PermissionError UnicodeDecodeError KeyboardInterrupt
        json: *  re: *  math: *  collections: *  itertools: *  functools: reduce  operator: *  string: *  textwrap: *
        datetime: *  datetime.datetime: *  datetime.date: *  datetime.timezone: *  zoneinfo: ZoneInfo  calendar: *
        time: time time_ns sleep strftime strptime gmtime localtime mktime ctime monotonic perf_counter  random: *
        secrets: *  uuid: *  hashlib: *  hmac: *  base64: *  binascii: *  struct: *  zlib: *  statistics: *  decimal: *
        fractions: *  difflib: *  fnmatch: *  heapq: nlargest nsmallest  bisect: bisect  html: *  unicodedata: *  csv: *
        stat: *  platform: *  shlex: quote join  tomllib: *  tomli: *  toml: loads dumps  urllib.parse: *  pprint: pformat
        urllib.request: Request  urllib.error: *  yaml: safe_load safe_load_all YAMLError  io: StringIO BytesIO
        ast: parse literal_eval dump walk unparse  xml.etree.ElementTree: fromstring tostring  dict: fromkeys
        str: strip lower upper split maketrans  int: from_bytes  shutil: which  subprocess: PIPE DEVNULL STDOUT
        CalledProcessError TimeoutExpired  os: getpid getuid cpu_count urandom uname getlogin
        os.path: splitext split relpath isabs commonpath  sys: stdout stderr getsizeof  sys.stdout: flush isatty
        any: strip lstrip rstrip lower upper title capitalize casefold replace rsplit splitlines partition rpartition
        removeprefix removesuffix ljust rjust center zfill expandtabs translate hex values most_common elements
        union intersection difference issubset read readline readlines close flush seek getvalue writeheader group groups
        groupdict span match fullmatch search findall finditer sub subn raw_decode json raise_for_status communicate wait
        strftime isoformat astimezone date time weekday to_bytes ratio findtext getroot iter cleanup  Path: relative_to
        sqlite3: Row  any: cursor commit rollback fetchone fetchall fetchmany"),
];
