//! The `backtick-substitution` rule.

use magus_call::Substitution;
use magus_rule_api::prelude::*;

rule! {
    /// A command substitution in backticks.
    ///
    /// ## Why
    /// Backticks mark code in Markdown, and agents write Markdown. Inside double quotes or an unquoted
    /// heredoc the shell runs what stands between them, so a commit message can run a command and
    /// lose its words. `$( )` is never written by accident.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git commit -m "Rename `parse`"
    /// ```
    /// ```console,pass
    /// $ git commit -m 'Rename `parse`'
    /// $ echo "$(whoami)"
    /// ```
    name: "backtick-substitution",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let backticks = Frame::Substitution(Substitution::Backtick);
    let command = call.commands().find(|it| it.frames().any(|frame| *frame == backticks))?;
    let seen = format!("{} stands in backticks, so it would run", code(command.to_string()));
    // What stands there is often prose, so it is not recorded as a program.
    let as_text = Instead::say("for text, use single quotes or a quoted heredoc (<<'EOF')");
    Some(Finding::new(seen, as_text).or(Instead::say("to run it, write $( )")))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("stamp=`date +%s`")]
    #[case("cat <<EOF\nbuilt on `hostname`\nEOF")]
    #[case("sh -c 'echo `id`'")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("cat <<'EOF'\nrun `make` first\nEOF")]
    #[case(r#"echo "a \`literal\` pair""#)]
    #[case(r#"echo "one ` only""#)]
    #[case("date # `now`")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
