//! `prefix` and the flags that the table or `[programs]` declares.

use super::*;

const SHIPIT: &str = "[programs.shipit]\nflags = '-e|--env=text -m|--message=text -f|--force'\noperands = 'text*'";

#[test]
fn a_flag_is_found_in_any_spelling_and_place() {
    for prefix in ["shipit deploy --env prod", "shipit deploy --env=prod", "shipit -e prod deploy"] {
        let host = machine(&[(USER, &format!("{SHIPIT}{}", rule("deny", &format!("prefix = '{prefix}'"))))]);
        for command in ["deploy --env=prod", "deploy api -e prod", "-fe prod deploy", "deploy -eprod", "deploy -e $E"] {
            expect(&host, &[(&format!("shipit {command}"), "deny policy")]);
        }
        for command in ["deploy --env staging", "deploy prod --env staging", "deploy -m prod", "-m deploy -e prod x"] {
            expect(&host, &[(&format!("shipit {command}"), "allow")]);
        }
    }
}

#[test]
fn built_in_programs_and_unknown_ones_have_flags_too() {
    for (prefix, hit, miss) in [
        ("kubectl apply --namespace prod", "kubectl -n prod apply -f a.yaml", "kubectl -n dev apply -f prod"),
        ("git commit --no-verify", "git commit -nm x", "git commit -m x"),
        ("rm -rf", "rm --recursive -f build", "rm -r build"),
        ("acme deploy --env prod", "acme deploy --env=prod", "acme deploy --env=dev"),
        ("acme deploy --env prod", "acme --env prod deploy api", "acme deploy --env dev"),
        ("acme deploy --env=prod", "acme deploy api --env prod", "acme deploy --env dev"),
    ] {
        let host = machine(&[(USER, &rule("deny", &format!("prefix = '{prefix}'")))]);
        expect(&host, &[(hit, "deny policy"), (miss, "allow")]);
    }
}

#[test]
fn an_allow_rule_needs_every_value_of_its_flag() {
    let rules = rule("allow", "prefix = 'shipit deploy --env staging'") + &rule("deny", "prefix = 'shipit'");
    let host = machine(&[(USER, &format!("{SHIPIT}{rules}"))]);
    for command in ["deploy --env staging api", "deploy api -e staging", "--env=staging deploy"] {
        expect(&host, &[(&format!("shipit {command}"), "allow policy")]);
    }
    for command in ["deploy --env staging -e prod", "deploy --env staging $MORE", "deploy", "-f deploy -e staging"] {
        expect(&host, &[(&format!("shipit {command}"), "deny policy")]);
    }
}
