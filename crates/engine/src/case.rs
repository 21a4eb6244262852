//! One request under judgement.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use magus_call::Call;
use magus_request::{Action, Request, Stage};
use magus_rule_api::{Cost, Facts as _, Rule, Setting};
use magus_text::code;
use magus_verdict::{Decision, Instead, Ruling, Verdict};

use crate::{Guard, Situation, declared, notice};

/// A request that has been read, with its facts.
#[derive(Debug)]
pub struct Case<'c> {
    /// What the request would run and touch, or the deny that it gets for being unreadable.
    pub call: Result<Call<'c>, Box<Ruling>>,
    /// Its facts.
    pub facts: Situation<'c>,
    rules: &'c [&'c Rule],
}

impl<'c> Case<'c> {
    pub(crate) fn open(guard: &'c Guard, request: &'c Request) -> Self {
        let facts = Situation::new(&guard.machine, request, &request.dir);
        let (call, facts) = match survive(|| Call::read(request, &facts)) {
            Some(Ok(call)) => {
                let facts = facts.follow(&call);
                (Ok(call), facts)
            }
            Some(Err(limit)) => (Err(notice::over_limit(limit).into()), facts),
            None => (Err(notice::unfinished("reading the line", Decision::Deny).into()), facts),
        };
        Self { call, facts, rules: guard.rules }
    }

    /// What the rules say, less the advice for which `already_said` holds.
    pub fn verdict(&self, already_said: impl Fn(&Ruling) -> bool) -> Verdict {
        let Request { action, stage, .. } = self.facts.request;
        if matches!(action, Action::Other | Action::Spawned { .. }) {
            return Verdict::default();
        }
        // Once a call has run, only advice is of use.
        let is_news = |ruling: &Ruling| match ruling.decision {
            Decision::Deny => *stage != Stage::After,
            Decision::Advise | Decision::Pass => !already_said(ruling),
        };
        let mut rulings = match &self.call {
            Ok(call) => self.rulings(call, &is_news),
            Err(refusal) => vec![Ruling::clone(refusal)],
        };
        rulings.retain(is_news);
        for ruling in &mut rulings {
            self.withdraw_refused_offers(&mut ruling.finding.instead);
        }
        let mut verdict = Verdict::new(rulings);
        verdict.lease = survive(|| self.facts.standing().lease().map(String::from)).flatten();
        verdict
    }

    /// The rules that would have fired, were the call in a workspace.
    pub fn dormant(&self) -> Vec<&'static str> {
        let Ok(call) = &self.call else { return Vec::new() };
        let would_fire = |rule: &&&Rule| {
            let effective = self.facts.policy().setting(&rule.spec());
            !effective.applies
                && effective.setting != Setting::Off
                && survive(|| !rule.findings(call, &self.facts).is_empty()) == Some(true)
        };
        self.rules.iter().filter(would_fire).map(|rule| rule.name).collect()
    }

    /// What the rules that are not in force here would have found, each ruled a pass.
    pub fn muted(&self) -> Vec<Ruling> {
        let Ok(call) = &self.call else { return Vec::new() };
        let is_off =
            |rule: &&&Rule| self.facts.policy().setting(&rule.spec()).in_force() == Setting::Off;
        let first_finding = |rule: &&Rule| {
            let finding = survive(|| rule.findings(call, &self.facts))?.into_iter().next()?;
            Some(Ruling::new(rule.name, Decision::Pass, finding))
        };
        self.rules.iter().filter(is_off).filter_map(first_finding).collect()
    }

    fn rulings(&self, call: &Call, is_news: &dyn Fn(&Ruling) -> bool) -> Vec<Ruling> {
        let facts = &self.facts;
        let mut notices = Vec::new();
        if survive(|| facts.policy()).is_none() {
            facts.machine.assume_policy(facts.dir(), magus_policy::Policy::default());
            notices.push(notice::unfinished("reading the policy", Decision::Advise));
        }
        let of_cost = |cost| self.rules.iter().filter(move |rule| rule.cost == cost);
        let apply = |rule: &&Rule| self.apply(rule, call, is_news);
        let mut rulings: Vec<_> = of_cost(Cost::Cheap).filter_map(apply).collect();
        // The last built-in rule stays the last to be reported.
        let last = rulings.pop_if(|it| self.rules.last().is_some_and(|rule| rule.name == it.rule));
        rulings.extend(declared::rulings(call, facts.policy()));
        if rulings.iter().chain(&last).all(|ruling| ruling.decision != Decision::Deny) {
            rulings.extend(of_cost(Cost::Scan).filter_map(apply));
        }
        rulings.extend(last);

        let specs: Vec<_> = self.rules.iter().map(|rule| rule.spec()).collect();
        notices.extend(notice::policy_unloaded(&facts.policy().errors(&specs)));
        notices.extend(
            survive(|| facts.jobs().fault.as_deref()).flatten().map(notice::jobs_unreadable),
        );
        rulings.extend(notices);
        rulings
    }

    /// No rule knows the others, so one may offer a command that another denies to this caller.
    fn withdraw_refused_offers(&self, ways: &mut Vec<Instead>) {
        let mut withdrawn = None;
        ways.retain(|way| {
            let Instead::Run(line) = way else { return true };
            let Some(rule) = self.refuser(line) else { return true };
            withdrawn = Some(Instead::say(format!("{}, but [{rule}] denies you that", code(line))));
            false
        });
        if ways.is_empty() {
            ways.extend(withdrawn);
        }
    }

    /// The first rule that would deny `line` to the same caller in the same place.
    fn refuser(&self, line: &str) -> Option<Cow<'static, str>> {
        let Request { caller, dir, lease, .. } = self.facts.request;
        let (caller, lease) = (caller.clone(), lease.clone());
        let request = Request { caller, lease, ..Request::new(dir, Action::shell(line)) };
        let call = survive(|| Call::read(&request, &self.facts))?.ok()?;
        let cheap = self.rules.iter().filter(|rule| rule.cost == Cost::Cheap);
        let built_in = cheap.filter_map(|rule| self.apply(rule, &call, &|_| true));
        let mut rulings = built_in.chain(declared::rulings(&call, self.facts.policy()));
        rulings.find(|ruling| ruling.decision == Decision::Deny).map(|ruling| ruling.rule)
    }

    /// The first of a rule's strictest findings that is news to the caller.
    fn apply(&self, rule: &Rule, call: &Call, is_news: &dyn Fn(&Ruling) -> bool) -> Option<Ruling> {
        let setting = self.facts.policy().setting(&rule.spec()).in_force();
        if setting == Setting::Off {
            return None;
        }
        let Some(findings) = survive(|| rule.findings(call, &self.facts)) else {
            return Some(notice::unfinished(format!("the rule {}", rule.name), Decision::Advise));
        };
        let rulings = findings.into_iter().map(|it| Ruling::new(rule.name, setting.decision(), it));
        rulings.filter(is_news).rev().max_by_key(|ruling| ruling.decision)
    }
}

/// What `work` returns, unless it panics.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
