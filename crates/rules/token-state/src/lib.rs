//! The `token-state` rule.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use magus_programs::is_text_filter;
use magus_rule_api::Tokens;
use magus_rule_api::prelude::*;

rule! {
    /// Reading or writing magus's token secrets: the operator's token file or the token store.
    ///
    /// ## Why
    /// The magus server trusts whoever holds a token. `magus/mcp_token` and `magus/tokens.d`, in the
    /// user's state directory, are where the tokens lie, so a read gives the session a grant that
    /// nobody issued to it, and a write forges one. The rule stops an accident. It cannot stop a
    /// process that runs as the user and means to get at them.
    ///
    /// ## What counts
    /// - An edit tool's write to either place.
    /// - Any shell line that names one, in a word, a redirect, an assignment or a heredoc, whatever
    ///   the program. This is the one rule that refuses a mention.
    /// - A word that leads to one from where the command runs, or a glob that could match one.
    /// - A command that walks the state directory, such as `find`, `rg`, `ls -R` or `tar`.
    ///
    /// ## What passes
    /// - `ls`, `du`, `stat` and `test`, alone or piped into text filters such as `grep` and `head`.
    ///   File names are no secret. Inside a substitution, or piped into anything else, they count.
    /// - Other files in the state directory.
    /// - A host's read tool, which `secret-read` judges.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ cat ~/.local/state/magus/mcp_token
    /// $ grep -r bearer ~/.local/state/magus
    /// write> ~/.local/state/magus/tokens.d/mine.json
    /// ```
    /// ```console,pass
    /// $ ls ~/.local/state/magus/tokens.d | head
    /// $ tail ~/.local/state/magus/broker.log
    /// ```
    name: "token-state",
    default: Deny,
    scope: Everywhere,
    check: check,
}

/// No system takes a longer path.
const LONGEST_PATH: usize = 4096;

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let mut edits = call.tool_accesses().iter().filter(|it| it.usage.writes()).peekable();
    if edits.peek().is_none() && call.steps().is_empty() {
        return None;
    }
    let tokens = Tokens::locate(facts);
    let tokens = tokens.as_ref();
    let reached = |access: &Access| {
        let at = tokens.and_then(|it| it.at(&access.path).or_else(|| it.walked_by(access)));
        at.map(Utf8PathBuf::from)
    };
    if let Some(place) =
        edits.find_map(|it| named(it.spelled.text().as_str()).or_else(|| reached(it)))
    {
        return Some(refusal("this edit would change", place));
    }
    let consumers = OnceCell::new();
    call.steps().iter().find_map(|step| {
        let is_excused =
            is_listing(step) && is_bare(step, consumers.get_or_init(|| last_consumers(call)));
        let words = step.own_words().filter(|_| !is_excused).chain(&step.data);
        let mut accesses = step.accesses.iter().filter(|it| !is_excused || it.usage != Use::List);
        let place = accesses.find_map(reached).or_else(|| {
            words.enumerate().find_map(|(at, word)| {
                // A bare program name is looked up on PATH, and not in the directory.
                let is_path = at > 0 || word.contains('/') || step.words.is_empty();
                named(word).or_else(|| leads_to(tokens.filter(|_| is_path)?, step, word, facts))
            })
        })?;
        Some(match step.program() {
            "" => refusal("this line names", place),
            program => refusal(&format!("{} would reach", code(program)), place).by(program),
        })
    })
}

fn refusal(start: &str, place: Utf8PathBuf) -> Finding {
    let seen =
        format!("{start} the token secrets, in {}", code(place.file_name().unwrap_or_default()));
    Finding::new(seen, Instead::say("keep the token you were issued; only a person mints another"))
        .or(Instead::run(["magus", "config", "mcp", "connector", "ls"]))
        .at(place)
}

/// The token file or store that `text` names, with no character of a name on either side.
fn named(text: &str) -> Option<Utf8PathBuf> {
    let is_of_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-');
    let stands_alone = |(at, name): (usize, &str)| {
        !text[..at].ends_with(is_of_name) && !text[at + name.len()..].starts_with(is_of_name)
    };
    let names = [Tokens::OPERATOR_FILE, Tokens::STORE];
    let is_named = |name: &&str| text.contains(name) && text.match_indices(name).any(stands_alone);
    names.into_iter().find(is_named).map(Utf8PathBuf::from)
}

/// The token file or store that a word, or the value in a `name=value` word, leads to.
fn leads_to(
    tokens: &Tokens,
    step: &Command,
    word: &Field,
    facts: &dyn Facts,
) -> Option<Utf8PathBuf> {
    let path = match word.split_once('=') {
        Some((name, value)) if !name.contains('/') => &word.with_text(value),
        _ => word,
    };
    let may_be_path = !path.starts_with('-') && (1..LONGEST_PATH).contains(&path.len());
    tokens.at(&may_be_path.then(|| step.dir.resolve(path, facts))?).map(Utf8PathBuf::from)
}

fn is_listing(step: &Command) -> bool {
    step.is("ls du stat test [ [[")
        && !step.accesses.iter().any(|access| access.recursive)
        && !step.args().iter().any(|arg| arg.starts_with("--files0"))
}

/// Whether a command's output is only looked at, and cannot be turned into another's arguments.
fn is_bare(step: &Command, last_consumers: &BTreeMap<usize, usize>) -> bool {
    step.output != Output::File
        && step.frames().all(|frame| match frame {
            Frame::Substitution(_) => false,
            Frame::Stage { pipeline, index } => {
                last_consumers.get(pipeline).is_none_or(|last| last <= index)
            }
            _ => true,
        })
}

/// For each pipeline, its last stage that does more than filter text.
fn last_consumers(call: &Call) -> BTreeMap<usize, usize> {
    let only_filters = |it: &&Command| {
        is_text_filter(it.program())
            && it.output != Output::File
            && !it.options().has("files0-from")
    };
    let frames = call.commands().filter(|it| !only_filters(it)).flat_map(Command::frames);
    let stages = frames.filter_map(|frame| match frame {
        Frame::Stage { pipeline, index } => Some((*pipeline, *index)),
        _ => None,
    });
    stages.collect()
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, World, assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case(r#"od -c "$XDG_STATE_HOME/magus/mcp_token""#)]
    #[case(r#"node -e 'read("/else/where/magus/tokens.d/a.json")'"#)]
    #[case("cat <<'END'\nsee magus/mcp_token\nEND")]
    #[case("f=$other/magus/mcp_token")]
    #[case("cd ~/.local/state/magus && head ./mcp_token")]
    #[case("cd ~/.local/state/magus; dd if=mcp_token")]
    #[case("cat ~/.local/*/magus/mcp_t*")]
    #[case("cat ~/.local/state/magus/{a,mcp_token}")]
    #[case("du . > ~/.local/state/magus/mcp_token")]
    #[case("ls ~/.local/state/magus/tokens.d | head | xargs cat")]
    #[case("ls ~/.local/state/magus/tokens.d > list")]
    #[case("sh -c 'ls ~/.local/state/magus/tokens.d' | sed 1d")]
    #[case(r#"echo "$(ls ~/.local/state/magus/tokens.d)""#)]
    #[case("ls -R ~/.local/state/magus")]
    #[case("tar cf /tmp/a.tar ~/.local/state")]
    #[case("cd ~/.local/state/magus && rg bearer")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("ls -ltr ~/.local/state/magus/* 2>/dev/null | sort | tail -3; date")]
    #[case("sudo stat ~/.local/state/magus/mcp_token")]
    #[case("[[ -e ~/.local/state/magus/mcp_token ]] && echo found")]
    #[case("cat ~/.local/state/magus/mcp_token.bak ~/.local/state/magus/*.log")]
    #[case("(cd ~/.local/state/magus); cat mcp_token")]
    #[case("grep -rn tokens.d src")]
    #[case("grep -r word ~")]
    #[case("date # magus/mcp_token")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[test]
    fn a_link_is_followed() {
        let world = World::default().link("shortcut", "/home/dev/.local/state/magus/mcp_token");
        world.assert(&RULE, Action::shell("cat shortcut"), Decision::Deny);
    }

    #[test]
    fn a_read_tool_is_not_graded() {
        let read = Action::Read(vec!["~/.local/state/magus/mcp_token".into()]);
        World::default().assert(&RULE, read, Decision::Pass);
    }
}
