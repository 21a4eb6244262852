//! The name under which all worktrees and clones of a repository share their jobs.

use camino::Utf8Path;

use crate::digest;

/// The name under which all worktrees and clones of a repository share their jobs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity(String);

impl Identity {
    /// The identity of the repository with this remote, or with no usable one, of the repository
    /// whose main checkout is `main_root`.
    pub fn new(remote_url: Option<&str>, main_root: &Utf8Path) -> Self {
        Self(remote_url.and_then(from_remote).unwrap_or_else(|| main_root.to_string()))
    }

    pub(crate) fn directory_name(&self) -> String {
        let name = self.0.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{name}-{}", digest(&self.0, 12))
    }
}

fn from_remote(url: &str) -> Option<String> {
    let url = url.trim();
    let local = url.strip_prefix("file://").unwrap_or(url);
    if Utf8Path::new(local).is_absolute() {
        return Some(without_suffix(local).into());
    }
    let (authority, path) = match url.split_once("://") {
        Some((_scheme, rest)) => rest.split_once('/')?,
        None => url.split_once(':').filter(|(authority, _)| !authority.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?;
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let host = host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |it| it.0);
    let path = without_suffix(path).trim_start_matches('/');
    (!host.is_empty() && !path.is_empty()).then(|| format!("{}/{path}", host.to_lowercase()))
}

fn without_suffix(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("git@GitHub.com:acme/widgets.git")]
    #[case("https://user:p@ss@github.com:443/acme/widgets.git/")]
    #[case("ssh://git@github.com/acme/widgets")]
    #[case("github.com:/acme/widgets")]
    fn every_spelling_of_a_remote_is_one_store(#[case] url: &str) {
        assert_eq!(Identity::new(Some(url), "/w".into()).directory_name(), "widgets-f60ecdb16e5e");
    }

    #[rstest]
    #[case(Some("/srv/git/app.git"), "/srv/git/app")]
    #[case(Some("/srv/app/.git"), "/srv/app")]
    #[case(Some("file:///srv/app.git"), "/srv/app")]
    #[case(Some("../app"), "/main")]
    #[case(Some("https://example.com/"), "/main")]
    #[case(None, "/main")]
    fn a_path_stands_for_itself(#[case] url: Option<&str>, #[case] identity: &str) {
        assert_eq!(Identity::new(url, "/main".into()).0, identity);
    }
}
