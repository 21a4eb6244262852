//! The examples in a rule's doc comment.

use std::fmt;

use magus_request::{Action, Change, Search, Shows, Spawn};
use magus_verdict::Decision;

const PROMPTS: [&str; 5] = ["$", "write>", "read>", "search>", "spawn>"];

/// One call in a fence such as `console,deny` or `console,pass,worker`.
///
/// The tag after `console` is the decision, and the one after that names a scene of
/// `magus-rule-test`. Each call starts with a prompt:
///
/// | Prompt | The call | The lines that follow |
/// |---|---|---|
/// | `$` | A shell line | More of the line |
/// | `write>` | An edit tool writes the path | The content |
/// | `read>`, `search>` | A host's tool reads or searches the path | |
/// | `spawn>` | A spawn with the title | `model: NAME` |
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// What the rule must answer.
    pub decision: Decision,
    /// The scene that the call is made in, if it is not the usual one.
    pub scene: Option<&'static str>,
    prompt: &'static str,
    text: String,
}

impl Example {
    /// Reads the rest of a fence, if `opening` starts one that holds examples.
    pub(crate) fn read_fence(
        opening: &'static str,
        lines: &mut impl Iterator<Item = &'static str>,
    ) -> Option<Vec<Self>> {
        let mut tags = opening.strip_prefix("```console,")?.split(',');
        let word = tags.next()?;
        let decisions = [Decision::Deny, Decision::Advise, Decision::Pass];
        let decision = decisions.into_iter().find(|it| it.to_string() == word)?;
        let scene = tags.next();
        let mut examples = Vec::<Self>::new();
        for line in lines.take_while(|line| *line != "```") {
            match line.split_once(' ').filter(|(prompt, _)| PROMPTS.contains(prompt)) {
                Some((prompt, text)) => {
                    examples.push(Self { decision, scene, prompt, text: text.into() });
                }
                None => examples.last_mut()?.text.extend(["\n", line]),
            }
        }
        Some(examples)
    }

    /// What the call does.
    pub fn action(&self) -> Action {
        let (first, rest) = self.text.split_once('\n').unwrap_or((&self.text, ""));
        match self.prompt {
            "write>" => Action::write(first, Change::Replace(format!("{rest}\n"))),
            "read>" => Action::Read(vec![first.into()]),
            "search>" => Action::Search(Search {
                paths: vec![first.into()],
                glob: None,
                shows: Shows::Content,
            }),
            "spawn>" => {
                let model = rest.strip_prefix("model: ").map(String::from);
                Action::Spawn(Spawn { title: first.into(), model })
            }
            _ => Action::shell(&self.text),
        }
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.prompt, self.text)
    }
}
