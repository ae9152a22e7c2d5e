//! Node's library, with the file and process calls of Bun and Deno. `fs/promises` is looked up as `fs`.

use super::Does::*;

pub const TABLE: super::Table = &[
    (Print, "console: *  process.stdout: write  process.stderr: write  any: write end pipe"),
    (Import, "require import"),
    (Module, "module: assert buffer child_process crypto dotenv fs fs-extra http https js-yaml os path process querystring
        readline url util yaml zlib bun zx"),
    (Constant, "NaN Infinity  os: EOL  Math: PI
        process: version versions platform arch pid execPath stdin exitCode release  Bun: version stdin"),
    (Arguments(1), "process: argv  Bun: argv"),
    (Arguments(0), "Deno: args"),
    (Environment, "process: env  Bun: env  Deno: env"),
    (Separator, "path: sep"),
    (Summarize, "Number Boolean parseInt parseFloat isNaN  Array: isArray  process: exit  Math: *  Number: *
        any: includes startsWith endsWith indexOf lastIndexOf test has hasOwnProperty localeCompare getTime digest"),
    (Keep, "String  Promise: resolve all  Object: freeze  path: normalize  any: toString"),
    (Each, "any: forEach map flatMap filter find findLast findIndex some every"),
    (Get, "any: get at"),
    (Keys, "Object: keys  any: keys"),
    (Pairs, "Object: entries"),
    (Add, "any: push add"),
    (Mutate, "Object: assign  any: pop shift unshift splice sort reverse set delete clear fill update"),
    (JoinText, "any: join"),
    (Split, "any: split"),
    (Decode, "atob  Buffer: from  zlib: gunzipSync inflateSync"),
    (JoinPath, "path: join"),
    (ResolvePath, "path: resolve  fs: realpathSync realpath"),
    (Parent, "path: dirname"),
    (BaseName, "path: basename"),
    (Home, "os: homedir"),
    (WorkingDirectory, "process: cwd  Deno: cwd"),
    (TempDirectory, "os: tmpdir"),
    (TempFile, "fs: mkdtempSync mkdtemp"),
    (Open, "fs: openSync open"),
    (Read, "fs: readFileSync readFile createReadStream readJsonSync readJson  Deno: readTextFile readTextFileSync readFile"),
    (MakePath, "Bun: file"),
    (Read, "Path: text json bytes arrayBuffer"),
    (LoadDotenv, "dotenv: config  process: loadEnvFile"),
    (Inspect, "fs: existsSync statSync stat lstatSync lstat accessSync access readlinkSync readlink  Path: exists"),
    (Names, "fs: readdirSync readdir"),
    (Glob, "fs: globSync glob"),
    (Write, "fs: writeFileSync writeFile createWriteStream truncateSync truncate writeJsonSync outputFileSync  Bun: write
        Deno: writeTextFile writeTextFileSync writeFile  Path: write"),
    (Append, "fs: appendFileSync appendFile utimesSync utimes"),
    (MakeDirectory, "fs: mkdirSync mkdir ensureDirSync ensureDir  Deno: mkdir mkdirSync"),
    (Delete, "fs: rmSync rm rmdirSync rmdir unlinkSync unlink  Deno: remove removeSync  Path: delete unlink"),
    (DeleteTree, "fs: removeSync remove emptyDirSync emptyDir  rimraf: sync rimraf rimrafSync"),
    (Copy, "fs: copyFileSync copyFile cpSync cp copySync copy  Deno: copyFile"),
    (Move, "fs: renameSync rename moveSync move  Deno: rename"),
    (Link, "fs: symlinkSync symlink linkSync link"),
    (ChangeMode, "fs: chmodSync chmod chownSync chown"),
    (ChangeDirectory, "process: chdir  Deno: chdir"),
    (Shell, "$  Bun: $  zx: $  child_process: execSync exec"),
    (Spawn, "child_process: spawnSync spawn execFileSync execFile  Bun: spawn spawnSync"),
    (Evaluate, "eval Function  vm: runInThisContext runInNewContext"),
    (Connect, "fetch  http: get request  https: get request"),
    (Compute, "Array Object Map Set Date RegExp Error TypeError Promise URL URLSearchParams BigInt Uint8Array TextDecoder
        TextEncoder assert btoa encodeURIComponent decodeURIComponent encodeURI decodeURI structuredClone setTimeout
        setInterval clearTimeout clearInterval  JSON: *  Date: now parse UTC  Array: from of  String: fromCharCode
        Object: values fromEntries hasOwn  Buffer: concat byteLength alloc  Intl: *  assert: *  querystring: *
        path: extname relative parse isAbsolute  url: URL fileURLToPath pathToFileURL parse  util: inspect format
        os: platform arch cpus hostname release type totalmem freemem userInfo  performance: now  require: resolve
        crypto: randomBytes randomUUID createHash createHmac  readline: createInterface  fs: closeSync  yaml: parse stringify
        js-yaml: load dump  process: stdout stderr on memoryUsage uptime hrtime
        any: trim trimStart trimEnd toLowerCase toUpperCase replace replaceAll slice substring substr charAt charCodeAt
        codePointAt padStart padEnd repeat concat match matchAll search exec normalize flat reduce entries values toSorted
        toFixed toISOString toJSON toLocaleString toLocaleDateString getFullYear getMonth getDate then catch finally json
        text on once setEncoding resume read close isFile isDirectory isSymbolicLink encode decode quiet nothrow"),
];
