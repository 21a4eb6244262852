//! Install and uninstall on real files.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};

use camino::{Utf8Path, Utf8PathBuf};
use magus_install::{Args, Command, Error, Machine, Scope, run};
use magus_paths::UserDirs;
use magus_request::Host;
use magus_wiring::{File, Locations, hook_events};
use rstest::{fixture, rstest};
use tempfile::TempDir;

struct Scene {
    machine: Machine,
    top: Utf8PathBuf,
    _dir: TempDir,
}

#[fixture]
fn scene() -> Scene {
    let dir = TempDir::new().unwrap();
    let top = Utf8Path::from_path(dir.path()).unwrap().canonicalize_utf8().unwrap();
    for name in ["project", "home", "bin"] {
        fs::create_dir(top.join(name)).unwrap();
    }
    let machine = Machine {
        root: top.join("project"),
        user: UserDirs { home: Some(top.join("home")), state: Some(top.join("state")) },
        locations: Locations::default(),
        search_path: top.join("bin").into(),
        program: "/my tools/magus".into(),
    };
    Scene { machine, top, _dir: dir }
}

impl Scene {
    fn run(&self, command: &Command) -> Result<String, Error> {
        let mut out = Vec::new();
        run(command, &self.machine, &mut out)?;
        Ok(anstream::adapter::strip_str(str::from_utf8(&out).unwrap()).to_string())
    }

    fn install(&self, host: Host) -> String {
        self.run(&Command::Install(only(host))).unwrap()
    }

    fn uninstall(&self) -> String {
        self.run(&Command::Uninstall(Args::default())).unwrap()
    }

    fn file(&self, host: Host) -> File {
        self.machine.dir(host, Scope::Project).unwrap().own_file()
    }

    fn write(&self, host: Host, content: impl AsRef<[u8]>) -> Utf8PathBuf {
        let path = self.file(host).path;
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn text(&self, host: Host) -> String {
        fs::read_to_string(self.file(host).path).unwrap()
    }

    fn count(&self, dir: &str) -> usize {
        fs::read_dir(self.top.join(dir)).unwrap().count()
    }
}

fn only(host: Host) -> Args {
    Args { hosts: vec![host], ..Args::default() }
}

const OTHER_HOOKS: &str = r#"{
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] } // mine
      // more to come
    ]
  },
  "model": "a"
}
"#;

#[rstest]
#[case("")]
#[case("{}")]
#[case("// nothing yet\n")]
#[case(r#"{"hooks":{}}"#)]
#[case(r#"{"version": 1, "hooks": {"PreToolUse": [], "preToolUse": [ ]}}"#)]
#[case("\u{feff}{\r\n\t\"é\": 1.50, /* why */\r\n}\r\n")]
#[case(OTHER_HOOKS)]
fn uninstall_gives_back_the_same_bytes(
    scene: Scene,
    #[case] original: &str,
    #[values(Host::ClaudeCode, Host::Cursor, Host::Gemini)] host: Host,
) {
    scene.write(host, original);
    scene.install(host);
    let wired = scene.text(host);
    let hooks = scene.file(host).read(&wired).unwrap().hooks;
    assert!(hook_events(host).iter().all(|event| hooks.iter().any(|it| it.serves(event))));
    assert!(scene.install(host).contains("already wired"));
    assert_eq!(scene.text(host), wired);
    scene.uninstall();
    assert_eq!(scene.text(host), original);
}

#[rstest]
#[case("{\r\n\t\"model\": \"a\" // why\r\n\t// last\r\n}")]
#[case("{\n    \"model\": \"a\",\n}\n")]
#[case(OTHER_HOOKS)]
fn a_later_edit_survives_uninstall(scene: Scene, #[case] original: &str) {
    let edited = |text: &str| text.replace("\"a\"", "\"b\"");
    scene.write(Host::ClaudeCode, original);
    scene.install(Host::ClaudeCode);
    let wired = scene.text(Host::ClaudeCode);
    assert_eq!(wired.replace("\r\n", "").contains('\n'), !original.contains('\r'));
    scene.write(Host::ClaudeCode, edited(&wired));
    scene.uninstall();
    assert_eq!(scene.text(Host::ClaudeCode), edited(original));
}

#[rstest]
fn what_install_made_goes_away(scene: Scene, #[values(false, true)] user: bool) {
    let args = Args { hosts: Host::ALL.into(), user, dry_run: false };
    let [changed, other] = if user { ["home", "project"] } else { ["project", "home"] };
    scene.run(&Command::Install(args.clone())).unwrap();
    assert_eq!((scene.count(changed), scene.count(other)), (6, 0));
    scene.run(&Command::Uninstall(args)).unwrap();
    assert_eq!(scene.count(changed), 0);
}

#[rstest]
fn hosts_are_found_and_an_empty_directory_stays(scene: Scene) {
    fs::create_dir_all(scene.top.join("project/.github/workflows")).unwrap();
    assert!(matches!(scene.run(&Command::Install(Args::default())), Err(Error::NoHost)));
    fs::create_dir(scene.top.join("project/.gemini")).unwrap();
    symlink("/bin/sh", scene.top.join("bin/codex")).unwrap();
    let said = scene.run(&Command::Install(Args::default())).unwrap();
    assert!(said.contains("approve the hook in /hooks"), "{said}");
    let wired: Vec<_> = Host::ALL.into_iter().filter(|it| scene.file(*it).path.exists()).collect();
    assert_eq!(wired, [Host::Codex, Host::Gemini]);
    scene.uninstall();
    assert_eq!((scene.count("project"), scene.count("project/.gemini")), (2, 0));
}

#[rstest]
fn a_link_and_a_mode_are_kept(scene: Scene) {
    let (link, target) = (scene.write(Host::Codex, "{}\n"), scene.top.join("home/dotfile"));
    fs::rename(&link, &target).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    let state = || (link.is_symlink(), target.metadata().unwrap().permissions().mode() & 0o777);
    scene.install(Host::Codex);
    assert_eq!(state(), (true, 0o640));
    assert!(fs::read_to_string(&target).unwrap().contains("guard"));
    scene.uninstall();
    assert_eq!((state(), &*scene.text(Host::Codex)), ((true, 0o640), "{}\n"));
}

#[rstest]
#[case(Host::Gemini, b"{\n\"a\": 1\n\"b\": 2}", "line 2: Expected comma")]
#[case(Host::Gemini, b"{\n\"caf\xe9\": 1}", "line 2: the text is not UTF-8")]
#[case(Host::Gemini, b"[]", "the top level is not an object")]
#[case(Host::Gemini, br#"{"hooks": {"AfterTool": 1}}"#, "`hooks.AfterTool` is not an array")]
#[case(Host::Gemini, br#"{"hooks": {}, "hooks": {}}"#, "given twice")]
#[case(Host::OpenCode, b"export default {}", "not the guard's plugin")]
fn a_bad_file_stops_everything(
    scene: Scene,
    #[case] host: Host,
    #[case] content: &[u8],
    #[case] cause: &str,
) {
    let path = scene.write(host, content);
    let args = Args { hosts: Host::ALL.into(), ..Args::default() };
    let error = scene.run(&Command::Install(args)).unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains(path.as_str()), "{error}");
    assert_eq!((&*fs::read(path).unwrap(), scene.count("project")), (content, 1));
}

#[rstest]
fn a_dry_run_prints_a_diff(scene: Scene) {
    scene.write(Host::Codex, "{\n  \"a\": 1\n}\n");
    let said = scene.run(&Command::Install(Args { dry_run: true, ..only(Host::Codex) })).unwrap();
    assert!(said.starts_with("--- .codex/hooks.json\n+++ .codex/hooks.json\n@@"), "{said}");
    assert!(said.contains("\n+  \"hooks\": {\n"), "{said}");
    assert_eq!(scene.text(Host::Codex), "{\n  \"a\": 1\n}\n");
}

#[rstest]
fn the_hook_follows_the_program(scene: Scene, #[values(Host::Cursor, Host::OpenCode)] host: Host) {
    let programs = || {
        let hooks = scene.file(host).read(&scene.text(host)).unwrap().hooks;
        hooks.into_iter().map(|it| it.command.program).collect::<Vec<_>>()
    };
    let on_path = scene.top.join("bin/magus");
    symlink("/bin/sh", &on_path).unwrap();
    scene.install(host);
    assert_eq!(programs(), ["/my tools/magus"]);
    fs::remove_file(&on_path).unwrap();
    symlink(std::env::current_exe().unwrap(), &on_path).unwrap();
    scene.install(host);
    assert_eq!(programs(), ["magus"]);
}

#[rstest]
fn a_hook_that_does_more_is_left_to_its_owner(scene: Scene) {
    let group =
        |handlers: &str| format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{handlers}]}}]}}}}"#);
    let own = r#"{"command": "lint && magus guard"}"#;
    scene.write(Host::Codex, group(&format!(r#"{own}, {{"command": "magus guard"}}"#)));
    assert!(scene.uninstall().contains("still wired"));
    assert_eq!(scene.text(Host::Codex), group(own));
}
