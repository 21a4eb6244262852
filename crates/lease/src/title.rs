//! The title that ties a spawn to a row.

/// The role whose holder may merge in the checkout where its row was taken.
pub const INTEGRATE: &str = "integrate";

/// A spawn's title, `<parent>/<role> <job>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Title<'a> {
    /// What precedes the last `/` of the first word.
    pub parent: &'a str,
    /// What follows it.
    pub role: &'a str,
    /// The second word.
    pub job: &'a str,
}

impl<'a> Title<'a> {
    /// Reads a title of exactly that form.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let ((parent, role), job) = (words.next()?.rsplit_once('/')?, words.next()?);
        let is_whole = words.next().is_none() && !parent.is_empty() && !role.is_empty();
        is_whole.then_some(Self { parent, role, job })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("plan/feat lexer", Some(("plan", "feat", "lexer")))]
    #[case(" a/b/scout  c/d ", Some(("a/b", "scout", "c/d")))]
    #[case("plan/feat the lexer", None)]
    #[case("fix lexer", None)]
    #[case("/feat lexer", None)]
    #[case("plan/feat", None)]
    fn a_title_is_two_words(#[case] text: &str, #[case] parts: Option<(&str, &str, &str)>) {
        assert_eq!(Title::parse(text).map(|it| (it.parent, it.role, it.job)), parts);
    }
}
