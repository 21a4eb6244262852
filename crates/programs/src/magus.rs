//! The verbs of the magus build tool and of this program.

use magus_shell_parse::Field;

use crate::options::{Options, Syntax};
use crate::{Stream, after_words, is_one_of};

const VERBS: Syntax = Syntax::gnu(
    "o|output= C|root= config= h|help s|silent parent= criteria= write-paths= deny-paths= read-paths= \
     model= check= check-line= timeout= base= j|concurrency= f|file= host= session= agent= lease= policy=",
)
.exact();

const BUZZ: Syntax = Syntax::gnu("e|eval= o|output= C|root= config= h|help").exact();

/// A `magus` command.
#[derive(Debug, Clone)]
pub struct Magus {
    /// Its arguments. The verbs are the first operands.
    pub options: Options,
}

/// The verbs of `magus job` that act on one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JobVerb {
    /// Declares it.
    Fork,
    /// Takes it.
    Exec,
    /// Gives it back.
    Exit,
    /// Waits for its result and judges that.
    Wait,
    /// Ends it as failed.
    Fail,
    /// Removes it.
    Remove,
}

/// `magus run` or `magus affected` of a target.
#[derive(Debug, Clone, Copy)]
pub struct TargetRun<'a> {
    /// The target, less its `spell::` prefix and `:charm` suffix.
    pub target: &'a str,
    /// The projects named after it.
    pub projects: &'a [Field],
}

impl<'a> TargetRun<'a> {
    /// A run of `target`, however that is spelled.
    pub fn new(target: &'a str, projects: &'a [Field]) -> Self {
        let unprefixed = target.rsplit("::").next().unwrap_or(target);
        Self { target: unprefixed.split(':').next().unwrap_or(unprefixed), projects }
    }
}

impl Magus {
    /// Reads the arguments of a program, if it is `magus` and is not asked for help.
    pub fn read(program: &str, args: &[Field]) -> Option<Self> {
        let options = (program == "magus").then(|| VERBS.read(args))?;
        let is_buzz = options.operands.first().is_some_and(|verb| verb == "buzz");
        let options = if is_buzz { BUZZ.read(args) } else { options };
        (!options.has("help")).then_some(Self { options })
    }

    /// The operands after the space-separated `verbs`, if the command starts with those.
    pub fn after(&self, verbs: &str) -> Option<&[Field]> {
        after_words(&self.options.operands, verbs)
    }

    /// Whether the command starts with `verbs` and goes on with one of the space-separated `last`.
    pub fn is(&self, verbs: &str, last: &str) -> bool {
        self.after(verbs).and_then(<[Field]>::first).is_some_and(|verb| is_one_of(verb, last))
    }

    /// The job verb, and the id that follows it.
    pub fn job(&self) -> Option<(JobVerb, Option<&Field>)> {
        let (verb, rest) = self.after("job")?.split_first()?;
        let verb = match verb.as_str() {
            "fork" => JobVerb::Fork,
            "exec" => JobVerb::Exec,
            "exit" => JobVerb::Exit,
            "wait" => JobVerb::Wait,
            "fail" => JobVerb::Fail,
            "rm" => JobVerb::Remove,
            _ => return None,
        };
        Some((verb, rest.first()))
    }

    /// The target that it runs. A plan or an explanation runs none.
    pub fn target_run(&self) -> Option<TargetRun<'_>> {
        let (target, projects) =
            self.after("run").or_else(|| self.after("affected"))?.split_first()?;
        (!self.options.has_any("plan explain")).then(|| TargetRun::new(target, projects))
    }

    /// The Buzz program that it runs.
    pub fn buzz_program(&self, input: &Stream) -> Option<Stream> {
        let operands = self.after("buzz").filter(|_| !self.options.has("check"))?;
        let only_arguments =
            self.options.around_dashes().is_some_and(|(before, _)| before.len() == 1);
        Some(match (self.options.value("eval"), operands.first()) {
            (Some(code), _) => Stream::Text(code.clone()),
            (None, Some(file)) if file != "-" && !only_arguments => Stream::File(file.clone()),
            (None, _) => input.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::argv;

    fn magus(args: &str) -> Magus {
        Magus::read("magus", &argv(args)).unwrap()
    }

    #[test]
    fn options_may_stand_between_verbs() {
        let fork = magus("-o json job fork --parent plan lexer");
        assert_eq!(fork.job(), Some((JobVerb::Fork, Some(&"lexer".into()))));
    }

    #[test]
    fn a_target_loses_its_spell_and_charm() {
        assert_eq!(magus("run go::generate:rw -s app").target_run().unwrap().target, "generate");
        assert!(magus("affected ci --plan").target_run().is_none());
        assert!(magus("affected --explain api").target_run().is_none());
    }

    #[test]
    fn a_check_of_buzz_runs_nothing() {
        assert!(magus("buzz --check -e x").buzz_program(&Stream::Unfed).is_none());
        assert!(matches!(
            magus("buzz a.buzz -- b").buzz_program(&Stream::Unfed),
            Some(Stream::File(_))
        ));
    }
}
