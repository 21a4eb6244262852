//! The real hosts: where each comes from, and how it is pointed at the scripted model.

use std::env::consts::ARCH;
use std::fs;
use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::json;

use super::protocol::Protocol;
use super::stage::Stage;
use super::succeed;

/// A host at the version that is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Codex,
    Gemini,
    #[value(name = "opencode-1")]
    OpenCode1,
    #[value(name = "opencode-2")]
    OpenCode2,
}

impl Agent {
    pub const ALL: [Self; 4] = [Self::Codex, Self::Gemini, Self::OpenCode1, Self::OpenCode2];

    pub const fn package(self) -> &'static str {
        match self {
            Self::Codex => "@openai/codex@0.177.4",
            Self::Gemini => "@google/gemini-cli@0.72.0",
            Self::OpenCode1 => "opencode-ai@1.19.5",
            Self::OpenCode2 => "@opencode/cli@2.2.5",
        }
    }

    /// The name that `magus guard install --host` takes.
    pub const fn host(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode1 | Self::OpenCode2 => "opencode",
        }
    }

    pub const fn protocol(self) -> Protocol {
        match self {
            Self::Codex => Protocol::Responses,
            Self::Gemini => Protocol::Gemini,
            Self::OpenCode1 | Self::OpenCode2 => Protocol::Chat,
        }
    }

    fn prefix(self, target: &Utf8Path) -> Utf8PathBuf {
        target.join("e2e").join(self.package().trim_start_matches('@').replace('/', "-"))
    }

    /// Fetches the package into the build directory, unless an earlier run finished doing so.
    pub fn download(self, target: &Utf8Path) -> Result<()> {
        let prefix = self.prefix(target);
        let finished = prefix.join("finished");
        if !finished.exists() {
            println!("fetching {}", self.package());
            let flags =
                ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix.as_str()];
            succeed(Command::new("npm").args(["install", self.package()]).args(flags))?;
            fs::write(finished, "")?;
        }
        Ok(())
    }

    /// Writes the user's settings, and adds to `command` the words that start the host on a prompt.
    pub fn configure(self, stage: &Stage, model_url: &str, command: &mut Command) -> Result<()> {
        let modules = self.prefix(&stage.target).join("node_modules");
        let cpu = if ARCH == "aarch64" { "arm64" } else { "x64" };
        match self {
            Self::Codex => {
                command.arg("node").arg(modules.join("@openai/codex/bin/codex.js"));
                codex(stage, model_url, command)
            }
            Self::Gemini => {
                command.arg("node").arg(modules.join("@google/gemini-cli/bundle/gemini.js"));
                gemini(stage, model_url, command)
            }
            Self::OpenCode1 => {
                let program = modules.join(format!("opencode-linux-{cpu}/bin/opencode"));
                opencode(stage, model_url, command.args([program.as_str(), "run"]))
            }
            Self::OpenCode2 => {
                let program = modules.join(format!("@opencode/cli-linux-{cpu}/bin/opencode"));
                opencode(stage, model_url, command.args([program.as_str(), "run", "--standalone"]))
            }
        }
    }
}

fn codex(stage: &Stage, model_url: &str, command: &mut Command) -> Result<()> {
    // Codex offers a model the tools that go with its name.
    let config = format!(
        r#"model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = {{ name = "scripted", base_url = "{model_url}", wire_api = "responses" }}
projects.{project} = {{ trust_level = "trusted" }}
features = {{ apps = false, plugins = false }}
analytics.enabled = false
otel.metrics_exporter = "none"
check_for_update_on_startup = false
"#,
        project = json!(stage.path("project")),
    );
    stage.write("home/.codex/config.toml", &config)?;
    // Approval in /hooks needs a person, and the job store lies outside the project.
    command.args(["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"]);
    command.arg("--add-dir").arg(stage.path("state"));
    Ok(())
}

fn gemini(stage: &Stage, model_url: &str, command: &mut Command) -> Result<()> {
    let settings = json!({
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    });
    stage.write("home/.gemini/settings.json", &settings.to_string())?;
    let trusted = json!({stage.path("project"): "TRUST_FOLDER"});
    stage.write("home/.gemini/trustedFolders.json", &trusted.to_string())?;
    command.env("GOOGLE_GEMINI_BASE_URL", model_url).env("GEMINI_API_KEY", "unused");
    command.env("GEMINI_CLI_NO_RELAUNCH", "true");
    command.args(["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt"]);
    Ok(())
}

fn opencode(stage: &Stage, model_url: &str, command: &mut Command) -> Result<()> {
    let config = json!({
        "model": "scripted/model",
        "enabled_providers": ["scripted"],
        "provider": {"scripted": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": model_url, "apiKey": "unused"},
            "models": {"model": {"tool_call": true}},
        }},
        "permission": {"bash": "allow"},
        "formatter": false,
        "lsp": false,
    });
    stage.write("project/opencode.json", &config.to_string())?;
    for download in ["AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH", "SHARE"] {
        command.env(format!("OPENCODE_DISABLE_{download}"), "1");
    }
    // It installs packages beside any plugin, and would otherwise retry for a minute.
    command.env("npm_config_offline", "true").env("npm_config_registry", model_url);
    command.env("DO_NOT_TRACK", "1");
    Ok(())
}
