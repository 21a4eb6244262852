//! `cargo xtask check-install`: each way of getting the guard works away from this checkout.

use std::fmt::Write as _;
use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use camino::Utf8Path;
use magus_git_test::Scratch;

use crate::dist;
use crate::process::{cargo, succeed, target_dir};

/// A crate's example, built as a project of its own.
struct Reuse {
    example: &'static str,
    /// The directories under `crates` that it depends on.
    crates: &'static [&'static str],
    /// What else it depends on.
    libraries: &'static [&'static str],
    /// Text that it prints.
    prints: &'static str,
}

const REUSES: [Reuse; 5] = [
    Reuse {
        example: "shell-parse/examples/commands.rs",
        crates: &["shell-parse"],
        libraries: &[],
        prints: r#"["whoami"]"#,
    },
    Reuse {
        example: "paths/examples/locate.rs",
        crates: &["paths"],
        libraries: &[],
        prints: "home: ",
    },
    Reuse {
        example: "lease/examples/one_job.rs",
        crates: &["lease", "request"],
        libraries: &["camino", "tempfile"],
        prints: "lexer may write README.md: false",
    },
    Reuse {
        example: "verdict/examples/answer.rs",
        crates: &["verdict"],
        libraries: &["serde_json"],
        prints: "deny [terraform-destroy]",
    },
    Reuse {
        example: "engine/examples/embed.rs",
        crates: &["engine", "request", "rule-api", "rules/force-push"],
        libraries: &[],
        prints: "deny [force-push]",
    },
];

pub fn run(root: &Utf8Path) -> Result<()> {
    let (home, target) = (Scratch::new("git init -q repo"), target_dir()?);
    let (url, path) = (format!("file://{root}"), root.join("crates/cli"));
    // The last commit goes first, so that the build directory is left with the working tree's.
    let sources =
        [("git", &["--git", &url, "magus-cli"][..]), ("path", &["--path", path.as_str()])];
    for (name, source) in sources {
        let mut install = cargo();
        install.args(["install", "--locked", "--target-dir", target.as_str()]).args(source);
        succeed(install.arg("--root").arg(home.path(name)))?;
        judges(&home.path(name).join("bin/magus"), &home)?;
        println!("ok  cargo install --{name}");
    }

    let archive = dist::archive(root)?;
    let unpack = ["-xzf", archive.as_str(), "--strip-components=1"];
    succeed(Command::new("tar").args(unpack).current_dir(home.root()))?;
    for file in ["README.md", "man/man1/magus-guard.1", "completions/magus.bash"] {
        ensure!(home.path(file).is_file(), "{archive} lacks {file}");
    }
    judges(&home.path("magus"), &home)?;
    println!("ok  {archive}");

    for reuse in &REUSES {
        reuse.check(root, &home.path("outside"), &target).context(reuse.example)?;
        println!("ok  {}, outside the workspace", reuse.example);
    }
    Ok(())
}

fn judges(magus: &Utf8Path, home: &Scratch) -> Result<()> {
    for (line, status, answer) in
        [("git status", 0, "pass"), ("git push -f", 2, "deny [force-push]")]
    {
        let mut guard = Command::new(magus);
        guard
            .args(["guard", line])
            .current_dir(home.path("repo"))
            .env_clear()
            .env("HOME", home.root());
        let output = guard.output().with_context(|| format!("cannot run {magus}"))?;
        let is_right =
            output.status.code() == Some(status) && output.stdout.starts_with(answer.as_bytes());
        ensure!(is_right, "{magus} misjudged `{line}`: {output:?}");
    }
    Ok(())
}

impl Reuse {
    fn check(&self, root: &Utf8Path, project: &Utf8Path, target: &Utf8Path) -> Result<()> {
        fs::create_dir_all(project.join("src"))?;
        fs::write(project.join("Cargo.toml"), self.manifest(root)?)?;
        fs::write(project.join("src/main.rs"), fs::read(root.join("crates").join(self.example))?)?;
        // The same versions, so that what the workspace has built is not built again.
        fs::copy(root.join("Cargo.lock"), project.join("Cargo.lock"))?;
        let output =
            succeed(cargo().args(["run", "--target-dir", target.as_str()]).current_dir(project))?;
        ensure!(output.contains(self.prints), "it printed no {:?}:\n{output}", self.prints);
        Ok(())
    }

    fn manifest(&self, root: &Utf8Path) -> Result<String> {
        let mut manifest = String::from(
            "[package]\nname = \"outside\"\nedition = \"2024\"\n\
             [workspace]\n[profile.dev]\ndebug = false\n[dependencies]\n",
        );
        for dir in self.crates {
            // A JSON string is also a TOML string.
            let path = serde_json::to_string(&root.join("crates").join(dir))?;
            writeln!(manifest, "magus-{}.path = {path}", dir.replace("rules/", "rule-"))?;
        }
        for library in self.libraries {
            writeln!(manifest, "{library} = \"*\"")?;
        }
        Ok(manifest)
    }
}
