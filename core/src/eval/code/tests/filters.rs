use super::check;
use crate::parse::languages::Language;

#[test]
fn reads_sed() {
    let cases = [
        ("1,20p;$!d;0~4{p;q5}", ""),
        ("§,§p", ""),
        ("§,+§{s/a/§/g}", ""),
        ("§", "unknown"),
        ("s/a/¿/", "unknown"),
        (r"/^w x/I,\%e%d", ""),
        (r"s/[/]w/\/w x/2g;y/ew/we/", ""),
        ("s/[[:space:]/]*$//", ""),
        (":a;N;$!ba;s/\\n/ /g", ""),
        ("/x/a\\\nw not a file\\\ne nor this\np", ""),
        ("1i text; w no", ""),
        ("# w no\np", ""),
        ("w ../out", "write ../out"),
        ("ba;w out\r\nW more", "write out; write more"),
        ("s|a|b|gw out", "write out"),
        ("s/a/b/w /dev/stdout", ""),
        ("/x/r .env", "read .env"),
        ("1e rm -rf x", "shell rm -rf x"),
        ("e", "unknown"),
        ("s/.*/rm &/e", "shell rm …; unknown"),
        ("s/a/b", "unknown"),
    ];
    check(Language::Sed, &cases);
}

#[test]
fn reads_awk() {
    let cases = [
        ("$3 > 100 || /a|b>c/ { print $1, ($2 > 3) }", ""),
        ("NR>=§ { s += $1 / 2; t = (s) / 3 } END { if (s > 1) print s; else print \"a > b | c\" }", ""),
        ("{ print $1\n x = a > b } # system(\"x\")", ""),
        ("{ print \"oops\" > \"/dev/stderr\" }", ""),
        ("{ print > \"out\" }", "write out"),
        ("{ printf(\"%s\",\n $1) >> (\"logs/\" $2 \".txt\") }", "append logs/….txt"),
        ("{ print a,\n b > \"out\" }", "write out"),
        ("BEGIN { f = \"../x\"; print 1 > f }", "write ../x"),
        ("BEGIN { f = \"a\" } { print > f; f = $1 }", "write …"),
        ("{ print | \"sort -u\" }", "shell sort -u"),
        ("{ print \"rm \" $1 | \"sh\" }", "shell sh; unknown"),
        ("BEGIN { while ((\"ls \" \"-l\" | getline line) > 0) n++ }", "shell ls -l"),
        ("BEGIN { while ((getline line < \".env\") > 0) print line }", "read .env"),
        ("{ getline; if (a < b) print }", ""),
        ("BEGIN { system(\"rm -rf ~/other\") }", "shell rm -rf ~/other"),
        ("{ if (x) /\"/; system(\"rm \" $1) }", "shell rm …; unknown"),
        ("BEGIN { print ENVIRON[\"TOKEN\"] }", "show TOKEN"),
        ("BEGIN { for (k in ENVIRON) print k }", "environment"),
        ("BEGIN { print (\"CI\" in ENVIRON) }", ""),
        ("@load \"filefuncs\"", "unknown"),
    ];
    check(Language::Awk, &cases);
}

#[test]
fn reads_jq() {
    let cases = [
        (".items[] | select(.env == \"env\") | {env: .env, a: $env} # env", ""),
        (".a[¿]", ""),
        ("env", "environment"),
        ("$ENV | to_entries[]", "environment"),
        ("env | keys", ""),
        ("env.TOKEN, $ENV[\"KEY\"]", "show TOKEN; show KEY"),
        (r#""a \(.b | (1)) env \(env.TOKEN)""#, "show TOKEN"),
        (".a = strenv(NAME)", "show NAME"),
        ("load_str(\".env\")", "read .env"),
    ];
    check(Language::Jq, &cases);
}
