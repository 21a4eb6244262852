//! The checks on each host's wiring.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use magus_install::{Fault, Machine, Scope, left_to_do, read_settings};
use magus_request::Host;
use magus_text::{age, code};
use magus_wiring::{File, GuardCommand, Hook, Wiring, hook_events};

use crate::probe;
use crate::report::{Check, Section, Status};

/// A hook file that exists.
struct Found {
    scope: Scope,
    file: File,
    wiring: Wiring,
}

/// A section for each host that is wired or in use.
pub fn sections(machine: &Machine, last_calls: &BTreeMap<Host, SystemTime>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut is_any_wired = false;
    for host in Host::ALL {
        let (found, mut checks) = read(host, machine);
        let last_call = last_calls.get(&host).map(|at| {
            let ago = age(at.elapsed().unwrap_or_default());
            Check::new(Status::Ok, format!("last called the guard {ago} ago"))
        });
        if let Some(first) = found.iter().find(|it| it.wiring.runs_guard()) {
            is_any_wired = true;
            checks.extend(found.iter().flat_map(|it| it.checks(machine)));
            checks.extend(coverage(host, &found, first.scope));
            checks.push(last_call.unwrap_or_else(|| {
                Check::new(Status::Warning, "has not called the guard yet")
                    .fixed_by(left_to_do(host, first.scope))
            }));
        } else if machine.dir(host, Scope::Project).is_some_and(|dir| machine.has_host(&dir)) {
            checks.push(
                Check::new(Status::Warning, "is in use and not wired")
                    .fixed_by(install(host, Scope::Project)),
            );
            checks.extend(last_call);
        }
        sections.push(Section::new(host.name(), checks));
    }
    if !is_any_wired {
        let check = Check::new(Status::Fault, "no host is wired, for this project or for you");
        sections.push(Section::new("hosts", vec![check.fixed_by("Run `magus guard install`.")]));
    }
    sections
}

/// The files of `host` that can be read, and a check for each that cannot.
fn read(host: Host, machine: &Machine) -> (Vec<Found>, Vec<Check>) {
    let (mut found, mut unreadable, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for scope in [Scope::Project, Scope::User] {
        let files = machine.dir(host, scope).map(|dir| machine.files(&dir)).unwrap_or_default();
        for file in files.into_iter().filter(|file| seen.insert(file.path.clone())) {
            let parse =
                |text: Option<String>| file.read(&text.unwrap_or_default()).map_err(Fault::from);
            match read_settings(&file.path).and_then(parse) {
                Ok(wiring) => found.push(Found { scope, file, wiring }),
                Err(fault) => unreadable.push(Check::new(
                    Status::Fault,
                    format!("{}: {fault}", machine.show(&file.path)),
                )),
            }
        }
    }
    (found, unreadable)
}

impl Found {
    fn checks(&self, machine: &Machine) -> Vec<Check> {
        let Self { file, wiring, .. } = self;
        let path = machine.show(&file.path);
        let mut lines = BTreeSet::new();
        let commands =
            wiring.hooks.iter().map(|hook| &hook.command).filter(|it| lines.insert(&it.line));
        let mut checks: Vec<_> = commands.map(|command| self.probe(command, machine)).collect();
        if let Some(setting) = wiring.switched_off_by {
            let check =
                Check::new(Status::Fault, format!("{path}: `{setting}` turns the hook off"));
            checks.push(check.fixed_by("Remove that setting."));
        }
        if let Some(syntax) = wiring.loose_syntax.filter(|_| wiring.runs_guard()) {
            let (status, verb) = match file.host {
                Host::Codex | Host::Gemini => (Status::Fault, "does not"),
                _ => (Status::Warning, "may not"),
            };
            let message = format!("{path}: {} {verb} read a file with {syntax}", file.host);
            checks.push(Check::new(status, message).fixed_by("Save it as plain JSON."));
        }
        checks
    }

    fn probe(&self, command: &GuardCommand, machine: &Machine) -> Check {
        let (host, path) = (self.file.host, machine.show(&self.file.path));
        let problem = match probe::refuses(host, &command.line, machine) {
            Ok(()) => {
                return Check::new(Status::Ok, format!("{path}: the hook refused a sample call"));
            }
            Err(_) if command.program == "magus" && machine.find("magus").is_none() => {
                let check = Check::new(Status::Fault, format!("{path}: `magus` is not on PATH"));
                return check.fixed_by(format!("Put {} on PATH.", machine.program.display()));
            }
            Err(_) if command.is_plain && machine.find(&command.program).is_none() => {
                format!("the hook's program, {}, is not found", code(&command.program))
            }
            Err(failure) => format!("{} {failure}", code(&command.line)),
        };
        let is_own = machine.dir(host, self.scope).is_some_and(|dir| dir.own_file() == self.file);
        let fix = install(host, self.scope);
        let fix = if command.is_plain && is_own { fix } else { format!("Remove that hook. {fix}") };
        Check::new(Status::Fault, format!("{path}: {problem}")).fixed_by(fix)
    }
}

/// A warning for each event on which some calls do not reach the guard.
fn coverage(host: Host, found: &[Found], scope: Scope) -> Vec<Check> {
    let hooks: Vec<&Hook> = found.iter().flat_map(|it| &it.wiring.hooks).collect();
    let unserved =
        hook_events(host).iter().filter(|event| !hooks.iter().any(|it| it.serves(event)));
    let checks = unserved.map(|event| {
        let filter =
            hooks.iter().find(|it| it.event == event.name).and_then(|it| it.filter.as_ref());
        let message = match filter {
            Some(filter) => format!("`{}` calls the guard only for {}", event.name, code(filter)),
            None => format!("`{}` does not call the guard", event.name),
        };
        Check::new(Status::Warning, message).fixed_by(install(host, scope))
    });
    checks.collect()
}

fn install(host: Host, scope: Scope) -> String {
    let user = if scope == Scope::User { " --user" } else { "" };
    format!("Run `magus guard install --host {host}{user}`.")
}
