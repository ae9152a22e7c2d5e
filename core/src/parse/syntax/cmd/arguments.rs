//! On Windows a program is handed one line of text, and splits it into arguments itself.

/// Splits as the C runtime does: backslashes escape only a quote, and `""` within quotes is one.
pub fn split_arguments(line: &str) -> Vec<String> {
    let (mut arguments, mut current, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_whitespace() && !is_quoted {
            arguments.extend(current.take());
            continue;
        }
        let argument = current.get_or_insert_default();
        match character {
            '\\' => {
                let run = 1 + std::iter::from_fn(|| characters.next_if_eq(&'\\')).count();
                let before_quote = characters.peek() == Some(&'"');
                argument.extend(std::iter::repeat_n('\\', if before_quote { run / 2 } else { run }));
                argument.extend(characters.next_if(|_| before_quote && run % 2 == 1));
            }
            '"' if is_quoted && characters.next_if_eq(&'"').is_some() => argument.push('"'),
            '"' => is_quoted = !is_quoted,
            other => argument.push(other),
        }
    }
    arguments.extend(current);
    arguments
}

/// Joins as PowerShell does for `cmd` and batch files: an argument is quoted only where it has a blank outside its
/// own quotes, and those are left as they are.
pub fn command_line(arguments: &[String]) -> String {
    let quote = |argument: &String| {
        let has_bare_blank = argument.split('"').step_by(2).any(|outside| outside.contains(char::is_whitespace));
        if has_bare_blank || argument.is_empty() { format!("\"{argument}\"") } else { argument.clone() }
    };
    arguments.iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_splits_as_the_c_runtime_splits_it() {
        assert_eq!(split_arguments(r#"a "b c" d\e "" "f""g""#), ["a", "b c", r"d\e", "", "f\"g"]);
        assert_eq!(split_arguments(r#"a\\\"b "c\\" "d\" e"#), [r#"a\"b"#, r"c\", r#"d" e"#]);
    }

    #[test]
    fn only_a_bare_blank_gets_quotes() {
        assert_eq!(command_line(&["a b", "c", r#"d="e f""#].map(String::from)), r#""a b" c d="e f""#);
    }
}
