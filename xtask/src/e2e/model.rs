//! A model on loopback that makes a fixed list of calls and keeps what it is told.

use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use super::agent::Agent;
use super::protocol::ToolCall;

/// The prompt by which the model knows that it is the subagent.
pub const SUBAGENT_PROMPT: &str = "You are the subagent.";

/// What the model asks its host to do.
#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// Run this line.
    Shell(&'static str),
    /// Make this file with the host's edit tool.
    Create(&'static str),
    /// Start the subagent under this title.
    Spawn(&'static str),
}

/// One thread's part in the script.
pub struct Part {
    actions: Vec<Action>,
    /// The latest request, which holds all that the thread has been told.
    pub heard: String,
    /// Whether the host came back with the result of every action.
    pub is_finished: bool,
}

impl Part {
    pub fn new(actions: impl Iterator<Item = Action>) -> Self {
        Self { actions: actions.collect(), heard: String::new(), is_finished: false }
    }
}

/// The scripted model.
pub struct Model {
    pub agent: Agent,
    pub main: Part,
    pub subagent: Part,
}

impl Model {
    /// Answers requests for as long as `session` runs. That is given the model's URL.
    pub fn serve<T>(&mut self, session: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        thread::scope(|scope| {
            scope.spawn(|| self.answer_all(&server));
            let outcome = session(&format!("http://{}", server.server_addr()));
            server.unblock();
            outcome
        })
    }

    fn answer_all(&mut self, server: &Server) {
        let mut last_words = None;
        for (number, mut request) in server.incoming_requests().enumerate() {
            let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
            let was_finished = self.main.is_finished;
            let reply =
                self.agent.protocol().reply(&format!("call_{number}"), self.next_call(body));
            // Codex exits when its main thread ends, even while a subagent works.
            if self.main.is_finished && !was_finished {
                last_words = Some((request, reply));
            } else {
                respond(request, reply);
            }
            let is_over = self.subagent.is_finished || self.subagent.actions.is_empty();
            if let Some((request, reply)) = last_words.take_if(|_| is_over) {
                respond(request, reply);
            }
        }
    }

    fn next_call(&mut self, body: String) -> Option<ToolCall> {
        let conversation =
            self.agent.protocol().conversation(&serde_json::from_str(&body).ok()?)?;
        let is_subagent = conversation.prompt.contains(SUBAGENT_PROMPT);
        let part = if is_subagent { &mut self.subagent } else { &mut self.main };
        let action = part.actions.get(conversation.results);
        part.heard = body;
        part.is_finished = action.is_none();
        action.map(|action| ToolCall::new(*action, self.agent))
    }
}

/// A host that has hung up shows in the scenario's checks.
fn respond(request: Request, events: String) {
    let mut response = Response::from_data(events);
    if let Ok(header) = Header::from_bytes("content-type", "text/event-stream") {
        response.add_header(header);
    }
    request.respond(response).ok();
}
