//! Lists, pipelines, branches, loops and functions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use magus_shell_parse::{Environment, Kind, MAX_NESTING, Node, Pipeline, Script, Word};

use super::{Context, Place, Walker};
use crate::{Field, Frame, Joint, Limit, LoopKind, Output, Stream};

/// How many bytes may be spent on visiting bodies again with other values. After that a loop runs
/// once more with its variable unknown, and a function that has been visited is not entered.
const MAX_REPEATED_BYTES: usize = 256 << 10;

/// What visiting any command costs, so that commands without words also end a repetition.
const NODE_COST: usize = 4;

/// A function that the line defines.
pub(super) struct Function {
    body: Arc<Node>,
    /// Where it was defined, until it is first called.
    uncalled: Option<(Context, Place)>,
}

impl Walker<'_> {
    /// Follows a list of pipelines, and returns what it prints.
    pub(super) fn script(&mut self, script: &Script) -> Stream {
        if let [only] = script.0.as_slice() {
            return self.pipeline(only);
        }
        let mut texts = (self.context.output != Output::Shown).then(Vec::new);
        for (index, pipeline) in script.0.iter().enumerate() {
            // The first follows whatever the construct around it follows.
            if index > 0 {
                self.context.joint = pipeline.joint;
            }
            match (self.pipeline(pipeline), &mut texts) {
                (Stream::Text(text), Some(texts)) if pipeline.joint != Joint::Or => {
                    texts.push(text);
                }
                _ => texts = None,
            }
        }
        let affordable = texts.filter(|all| self.spend(all.iter().map(|it| it.len()).sum()));
        affordable.map_or(Stream::Unknown, |texts| Stream::Text(Field::join(&texts, "")))
    }

    fn pipeline(&mut self, Pipeline { stages, .. }: &Pipeline) -> Stream {
        if let [only] = stages.as_slice() {
            return self.node(only);
        }
        let pipeline = self.next_id();
        stages.iter().enumerate().fold(self.context.input.clone(), |input, (index, stage)| {
            self.inside(Frame::Stage { pipeline, index }, |walker| {
                walker.context.input = input;
                if index + 1 < stages.len() {
                    walker.context.output = Output::Piped;
                }
                walker.subshell(|walker| walker.node(stage))
            })
        })
    }

    fn node(&mut self, node: &Node) -> Stream {
        // Functions and nested shells stack constructs deeper than any one parse does.
        if self.nesting > 2 * MAX_NESTING {
            self.stop(Limit::Nesting);
        }
        if !self.spend(NODE_COST) {
            return Stream::Unknown;
        }
        self.nesting += 1;
        let printed = match &node.kind {
            Kind::Simple { assignments, words } => self.simple(assignments, words, &node.redirects),
            kind => self.redirected(&node.redirects, |walker, accesses| {
                if !accesses.is_empty() || !walker.data.is_empty() {
                    let step = crate::Command { accesses, ..walker.step(Vec::new()) };
                    walker.steps.push(step);
                }
                walker.compound(kind)
            }),
        };
        self.nesting -= 1;
        printed
    }

    fn compound(&mut self, kind: &Kind) -> Stream {
        match kind {
            Kind::Simple { .. } => {}
            Kind::Group(body) => return self.script(body),
            Kind::Subshell(body) => return self.subshell(|walker| walker.script(body)),
            Kind::Background(body) => self.inside(Frame::Background, |walker| {
                if matches!(walker.context.input, Stream::Unfed) {
                    walker.context.input = Stream::Unknown;
                }
                walker.subshell(|walker| walker.script(body));
            }),
            Kind::If(branches) => self.arms(branches.iter().map(|(test, body)| (Some(test), body))),
            Kind::Case { subject, arms } => {
                for word in [subject].into_iter().chain(arms.iter().flat_map(|(it, _)| it)) {
                    let field = word.expand_whole(self);
                    self.mention(field);
                }
                self.flush_data();
                self.arms(arms.iter().map(|(_, body)| (None, body)));
            }
            Kind::While { condition, body } => self.in_loop(LoopKind::While, |walker| {
                walker.script(condition);
                walker.script(body);
            }),
            Kind::For { variable, values, body } => {
                self.for_loop(variable.as_deref(), values, body);
            }
            Kind::Function { name, body } => self.define(name, body),
            Kind::Test(words) => {
                let operands = words.iter().map(|word| word.expand_whole(self));
                let words = ["[[".into()].into_iter().chain(operands).collect();
                let step = self.step(words);
                self.steps.push(step);
            }
            Kind::Arithmetic(expression) => expression.expand_arithmetic(self),
        }
        Stream::Unknown
    }

    /// Follows each arm from the same start, and keeps the changes that no other arm contradicts.
    fn arms<'s>(&mut self, arms: impl Iterator<Item = (Option<&'s Script>, &'s Script)>) {
        let mut agreed = BTreeMap::new();
        let mut places = Vec::new();
        for (test, body) in arms {
            test.map(|test| self.script(test));
            let (mark, start) = (self.variables.mark(), self.place.clone());
            self.context.joint = Joint::Sequence;
            self.script(body);
            for (name, variable) in self.variables.roll_back(mark) {
                let kept = agreed.entry(name).or_insert_with(|| Some(variable.clone()));
                kept.take_if(|kept| *kept != variable);
            }
            let end = std::mem::replace(&mut self.place, start);
            places.extend((end != self.place).then_some(end));
        }
        for (name, variable) in agreed {
            match variable {
                Some(variable) => self.variables.put(&name, variable),
                None => self.forget(&name),
            }
        }
        places.dedup();
        match places.as_slice() {
            [] => {}
            [place] => self.place = place.clone(),
            _ => self.change_dir(&Field::unknown()),
        }
    }

    fn in_loop(&mut self, kind: LoopKind, visit: impl FnOnce(&mut Self)) {
        let id = self.next_id();
        self.inside(Frame::Loop { id, kind }, visit);
    }

    fn for_loop(&mut self, variable: Option<&str>, words: &[Word], body: &Script) {
        let mut values = Vec::new();
        for word in words {
            match variable {
                Some(_) => word.expand(self, &mut values),
                None => word.expand_arithmetic(self),
            }
        }
        self.mention_all(&values);
        self.flush_data();
        self.in_loop(LoopKind::For, |walker| {
            let pass = |walker: &mut Self, value: Option<&Field>| {
                if let Some(name) = variable {
                    walker.variables.set(name, value.map(|value| vec![value.clone()]));
                }
                walker.script(body)
            };
            pass(walker, values.first());
            let repeats = |value| walker.repeat(|walker| pass(walker, Some(value))).is_some();
            if !values.iter().skip(1).all(repeats) {
                pass(walker, None);
            }
        });
    }

    /// Visits a body again, if the allowance for that is not used up.
    fn repeat(&mut self, visit: impl FnOnce(&mut Self) -> Stream) -> Option<Stream> {
        (self.repeated < MAX_REPEATED_BYTES).then(|| {
            let (spent, repeated) = (self.spent, self.repeated);
            let printed = visit(self);
            self.repeated = repeated + NODE_COST + (self.spent - spent);
            printed
        })
    }

    fn define(&mut self, name: &str, body: &Arc<Node>) {
        if self.functions.get(name).is_some_and(|known| Arc::ptr_eq(&known.body, body)) {
            return;
        }
        // A script file's functions are its own library: only those that it calls count.
        let is_typed = self.context.frames.script_file().is_none();
        let uncalled = is_typed.then(|| (self.context.clone(), self.place.clone()));
        let earlier = self.functions.insert(name.into(), Function { body: body.clone(), uncalled });
        self.visit_if_uncalled(earlier);
    }

    /// Follows a call of a function that the line defined, and returns what it prints.
    pub(super) fn call_function(&mut self, name: &str, args: &[Field]) -> Option<Stream> {
        let function = self.functions.get_mut(name)?;
        let (body, is_first_call) = (function.body.clone(), function.uncalled.take().is_some());
        let frame = Frame::Function(name.into());
        if self.context.frames.iter().any(|outer| *outer == frame) {
            return None;
        }
        let visit = |walker: &mut Self| {
            let (mark, outer_locals) = (walker.variables.mark(), walker.locals.len());
            walker.variables.set("@", Some(args.to_vec()));
            let printed = walker.inside(frame, |walker| walker.node(&body));
            let locals: BTreeSet<_> = walker.locals.drain(outer_locals..).collect();
            walker.variables.keep_only(mark, |name| name != "@" && !locals.contains(name));
            printed
        };
        if is_first_call { Some(visit(self)) } else { self.repeat(visit) }
    }

    /// A function may be called in a way that cannot be followed, so each body is visited once.
    pub(super) fn visit_uncalled_functions(&mut self) {
        while let Some((_, function)) = self.functions.pop_first() {
            self.visit_if_uncalled(Some(function));
        }
    }

    fn visit_if_uncalled(&mut self, function: Option<Function>) {
        let Some(Function { body, uncalled: Some((context, place)) }) = function else { return };
        self.scoped(|walker| {
            walker.context = Context { input: Stream::Unknown, ..context };
            walker.subshell(|walker| {
                walker.place = place;
                walker.forget("@");
                walker.inside(Frame::UncalledFunction, |walker| walker.node(&body));
            });
        });
    }
}
