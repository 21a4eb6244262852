//! Simple commands, and what wrappers and shells start in turn.

use std::collections::BTreeSet;

use magus_programs::{Handoff, Runs, handoffs, is_one_of, output, program_name};
use magus_shell_parse::{Assignment, Environment, Part, Redirect, Word, is_declarer};

use super::Walker;
use crate::{Access, Command, Field, Frame, Output, Stream};

/// What a word that expansion adds is charged. Each may be a path to look up on the disk.
const ADDED_WORD_COST: usize = 256;

impl Walker<'_> {
    pub(super) fn simple(
        &mut self,
        assignments: &[Assignment],
        words: &[Word],
        redirects: &[Redirect],
    ) -> Stream {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            word.expand(self, &mut fields);
        }
        self.spend(fields.len().saturating_sub(words.len()) * ADDED_WORD_COST);
        let program = fields.first().map(Field::as_str);
        if program == Some("exec") && fields.len() == 1 && !redirects.is_empty() {
            // These redirects last, so later commands may be fed.
            self.context.input = Stream::Unknown;
        }
        let lasts = program.is_none_or(is_declarer);
        let exports = !lasts || program == Some("export") || fields.iter().any(|it| it == "-x");
        if matches!(program, Some("local" | "declare" | "typeset"))
            && !fields.contains(&"-g".into())
        {
            let assigned = assignments.iter().map(|it| it.name.clone());
            self.locals.extend(assigned.chain(fields[1..].iter().map(|it| it.as_str().into())));
        }
        let mark = self.variables.mark();
        for assignment in assignments {
            self.assign(assignment, exports);
            // A declarer's arguments go through brace expansion, unlike any other assignment.
            let has_braces = |part: &Part| matches!(part, Part::Bare(text) if text.contains('{'));
            let mut parts = assignment.values.iter().flat_map(|word| &word.0);
            if lasts && program.is_some() && !assignment.array && parts.any(has_braces) {
                self.forget(&assignment.name);
            }
        }
        let printed = self.redirected(redirects, |walker, accesses| walker.run(fields, accesses));
        if !lasts && !assignments.is_empty() {
            let passing: BTreeSet<_> = assignments.iter().map(|it| it.name.as_str()).collect();
            self.variables.keep_only(mark, |name| !passing.contains(name));
        }
        printed
    }

    fn assign(&mut self, assignment: &Assignment, exports: bool) {
        let Assignment { name, subscript, appends, array, values: words } = assignment;
        if let Some(subscript) = subscript {
            subscript.expand_arithmetic(self);
        }
        let mut values = Vec::new();
        for word in words {
            if *array {
                word.expand_element(self, &mut values);
            } else {
                values.push(word.expand_whole(self));
            }
        }
        self.mention_all(&values);
        if *appends {
            let before = self.variables.get(name).map_or(vec![Field::unknown()], <[Field]>::to_vec);
            self.spend(cost(&before));
            values = [before, values].concat();
            if !array {
                values = vec![Field::join(&values, "")];
            }
        }
        self.variables.set(name, subscript.is_none().then_some(values));
        if exports {
            self.variables.export(name);
        }
    }

    /// Follows one command, given the files that its redirects touch, and returns what it prints.
    pub(super) fn run(&mut self, words: Vec<Field>, redirected: Vec<Access>) -> Stream {
        if self.limit.is_some() {
            return Stream::Unknown;
        }
        let mut command = Command { accesses: redirected, ..self.step(words) };
        self.read_git(&mut command);
        self.read_files(&mut command);
        // The command is finished off only after those that it starts, but is listed before them.
        let at = self.steps.len();
        let placeholder = self.step(Vec::new());
        self.steps.push(placeholder);
        let printed = self.follow(&mut command);
        self.steps[at] = command;
        printed
    }

    fn follow(&mut self, command: &mut Command) -> Stream {
        let Some(first) = command.words.first().cloned() else { return Stream::Text("".into()) };
        if let Some(printed) = self.call_function(&first, command.args()) {
            command.details().handed.push(0..0);
            return printed;
        }
        if let Some(printed) = self.builtin(&first, command.args()) {
            return printed;
        }
        let program = program_name(&first).unwrap_or_default();
        let mut printed = None;
        let mut handed = Vec::new();
        for handoff in handoffs(program, command.args(), &command.input) {
            if self.limit.is_some() {
                break;
            }
            let (range, next) = (handoff.handed.clone(), self.steps.len());
            printed = Some(self.hand_off(program, handoff));
            let is_spelled_out = |step: &Command| step.script_source() == command.script_source();
            handed.extend(self.steps.get(next).is_some_and(is_spelled_out).then_some(range));
        }
        if !handed.is_empty() {
            command.details().handed = handed;
        }
        self.follow_git(command);
        self.follow_scripts(command);
        match printed {
            Some(printed) if !is_one_of(program, "find xargs watch") => printed,
            _ if command.output == Output::Shown => Stream::Unknown,
            _ => self
                .top_level(command)
                .unwrap_or_else(|| output(program, command.args(), &command.input)),
        }
    }

    /// Follows what `program` starts, and returns what that prints.
    pub(super) fn hand_off(&mut self, program: &str, handoff: Handoff) -> Stream {
        let Handoff { runs, dir, environment, same_shell, took_input, whole_trees, .. } = handoff;
        let visit = |walker: &mut Self| {
            if took_input {
                walker.context.input = Stream::Unknown;
            }
            walker.context.whole_trees |= whole_trees;
            if let Some(dir) = &dir {
                walker.change_dir(dir);
            }
            for word in &environment {
                if let Some((name, value)) = word.split_once('=') {
                    walker.variables.set_exported(name, word.with_text(value));
                }
            }
            match runs {
                Runs::Argv(words) if walker.spend(cost(&words)) => walker.run(words, Vec::new()),
                Runs::Argv(_) => Stream::Unknown,
                Runs::Shell(source, parameters) => {
                    if !same_shell {
                        walker.start_shell(&parameters);
                    }
                    walker.shell_program(&source)
                }
            }
        };
        self.inside(Frame::Wrapper(program.into()), |walker| {
            if same_shell { visit(walker) } else { walker.subshell(visit) }
        })
    }

    /// Enters a new shell whose parameters start at `$0`.
    pub(super) fn start_shell(&mut self, parameters: &[Field]) {
        self.variables.shell += 1;
        if let Some((zero, rest)) = parameters.split_first() {
            self.variables.set("0", Some(vec![zero.clone()]));
            self.variables.set("@", Some(rest.to_vec()));
        }
    }
}

/// What a copy of these words is charged.
pub(super) fn cost(words: &[Field]) -> usize {
    words.iter().map(|word| word.len() + size_of::<Field>()).sum()
}
