//! Where the project's sources are hosted and who owns them, which a published POM must say.
//!
//! The checkout does not know this, so the release workflow passes it on. `gradle-plugin/build.gradle` reads the same
//! variables.

use std::env;

use anyhow::{Result, bail, ensure};
use quick_xml::escape::escape;

const URL: &str = "FIRSTHAND_PROJECT_URL";
const OWNER: &str = "FIRSTHAND_PROJECT_OWNER";

#[derive(Debug)]
pub struct Hosting {
    /// The web page of the Git repository.
    url: String,
    owner: String,
}

impl Hosting {
    /// `None` if neither variable is set, as in a build that is not for Maven Central.
    pub fn from_environment() -> Result<Option<Self>> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        match (variable(URL), variable(OWNER)) {
            (Some(url), Some(owner)) => Ok(Some(Self { url, owner })),
            (None, None) => Ok(None),
            _ => bail!("set both {URL} and {OWNER}, or neither"),
        }
    }

    /// Properties would not do: Maven deploys a POM without filling them in.
    pub fn add_to_pom(&self, pom: &str) -> Result<String> {
        const ANCHOR: &str = "  <licenses>";
        ensure!(pom.contains(ANCHOR), "the POM has no <licenses> to put the project's URL before");
        let url = escape(self.url.as_str());
        let owner = escape(self.owner.as_str());
        let elements = format!(
            "  <url>{url}</url>

  <developers>
    <developer>
      <id>{owner}</id>
      <name>{owner}</name>
    </developer>
  </developers>

  <scm>
    <connection>scm:git:{url}.git</connection>
    <developerConnection>scm:git:{url}.git</developerConnection>
    <url>{url}</url>
  </scm>

{ANCHOR}"
        );
        Ok(pom.replacen(ANCHOR, &elements, 1))
    }
}

#[cfg(test)]
mod tests {
    use firsthand_testkit::files;

    use super::Hosting;

    #[test]
    fn the_plugins_pom_gets_the_url_and_the_owner() {
        let hosting = Hosting { url: "https://example.org/tool".to_owned(), owner: "A & B".to_owned() };
        let pom = hosting.add_to_pom(&files::read(&files::workspace().join("maven-plugin/pom.xml"))).unwrap();
        let pom = roxmltree::Document::parse(&pom).unwrap();
        let text_of = |name| pom.descendants().find(|node| node.has_tag_name(name)).and_then(|node| node.text());
        assert_eq!(text_of("url"), Some("https://example.org/tool"));
        assert_eq!(text_of("connection"), Some("scm:git:https://example.org/tool.git"));
        assert_eq!(text_of("id"), Some("A & B"));
    }
}
