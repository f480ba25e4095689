//! Maven Central's rules for a bundle, as far as they can be checked without the service.
//!
//! - <https://central.sonatype.org/publish/requirements/>: the jars, checksums, signatures and the POM.
//! - <https://central.sonatype.org/publish/publish-portal-upload/>: the layout.
//! - <https://maven.apache.org/repository/guide-central-repository-upload>: a release depends only on releases.

use std::collections::BTreeMap;

use md5::Md5;
use roxmltree::{Document, Node};
use sha1::{Digest, Sha1};

/// The contents of each file, by its path in the archive.
pub type Bundle = BTreeMap<String, Vec<u8>>;

/// The files that go with an artifact. They need no signature or checksum themselves.
const SIDECAR_EXTENSIONS: [&str; 5] = [".asc", ".md5", ".sha1", ".sha256", ".sha512"];

const REQUIRED_IN_POM: [&str; 9] = [
    "name",
    "description",
    "url",
    "licenses/license/name",
    "licenses/license/url",
    "developers/developer/name",
    "scm/connection",
    "scm/developerConnection",
    "scm/url",
];

/// A sentence for each rule that the bundle breaks. It must hold one component.
pub fn check(bundle: &Bundle) -> Vec<String> {
    let poms: Vec<&String> = bundle.keys().filter(|path| path.ends_with(".pom")).collect();
    let [pom_path] = poms[..] else {
        return vec![format!("it has {} POMs, and needs one", poms.len())];
    };
    let text = String::from_utf8_lossy(&bundle[pom_path]);
    let pom = match Document::parse(&text) {
        Ok(pom) => pom,
        Err(error) => return vec![format!("{pom_path} is no XML: {error}")],
    };
    let project = pom.root_element();
    let coordinates = match Coordinates::of(project) {
        Ok(coordinates) => coordinates,
        Err(violation) => return vec![violation],
    };

    let mut violations = check_metadata(project);
    violations.extend(check_versions(project, &coordinates));
    violations.extend(check_layout(bundle, &coordinates));
    for artifact in bundle.keys().filter(|path| is_artifact(path)) {
        violations.extend(check_checksums(bundle, artifact));
        violations.extend(check_signature(bundle, artifact));
    }
    violations
}

/// Whether the file is a POM or jar, and not a signature or checksum of one.
pub fn is_artifact(path: &str) -> bool {
    !SIDECAR_EXTENSIONS.iter().any(|extension| path.ends_with(extension))
}

struct Coordinates<'pom> {
    group: &'pom str,
    artifact: &'pom str,
    version: &'pom str,
}

impl<'pom> Coordinates<'pom> {
    fn of(project: Node<'pom, '_>) -> Result<Self, String> {
        Ok(Self {
            group: required(project, "groupId")?,
            artifact: required(project, "artifactId")?,
            version: required(project, "version")?,
        })
    }

    /// How the path of each of the component's files starts.
    fn path_prefix(&self) -> String {
        let Self { group, artifact, version } = self;
        format!("{}/{artifact}/{version}/{artifact}-{version}", group.replace('.', "/"))
    }
}

fn check_metadata(project: Node<'_, '_>) -> Vec<String> {
    REQUIRED_IN_POM.iter().filter_map(|path| required(project, path).err()).collect()
}

fn check_versions(project: Node<'_, '_>, coordinates: &Coordinates<'_>) -> Vec<String> {
    let mut violations = Vec::new();
    if coordinates.version.ends_with("-SNAPSHOT") {
        violations.push(format!("the version {} is a snapshot", coordinates.version));
    }
    for dependency in elements(project, "dependencies/dependency") {
        let name = text_at(dependency, "artifactId").unwrap_or_default();
        let version = text_at(dependency, "version").unwrap_or_default();
        if resolve_property(project, version).ends_with("-SNAPSHOT") {
            violations.push(format!("the dependency {name} is a snapshot"));
        }
        if text_at(dependency, "groupId") == Some(coordinates.group) {
            violations.push(format!("the dependency {name} is our own, and is not in the bundle"));
        }
    }
    violations
}

fn check_layout(bundle: &Bundle, coordinates: &Coordinates<'_>) -> Vec<String> {
    let prefix = coordinates.path_prefix();
    let mut violations = Vec::new();
    for path in bundle.keys().filter(|path| !path.starts_with(&prefix)) {
        violations.push(format!("{path} does not follow the repository layout, {prefix}*"));
    }
    for suffix in [".pom", ".jar", "-sources.jar", "-javadoc.jar"] {
        let path = format!("{prefix}{suffix}");
        if !bundle.contains_key(&path) {
            violations.push(format!("{path} is missing"));
        }
    }
    violations
}

fn check_checksums(bundle: &Bundle, artifact: &str) -> Vec<String> {
    let mut violations = Vec::new();
    for (path, expected) in checksums(artifact, &bundle[artifact]) {
        match bundle.get(&path) {
            None => violations.push(format!("{path} is missing")),
            Some(stated) if stated.trim_ascii().eq_ignore_ascii_case(expected.as_bytes()) => {}
            Some(_) => violations.push(format!("{path} does not match its file")),
        }
    }
    violations
}

/// The contents of an artifact's required checksum files, by their paths.
fn checksums(artifact: &str, contents: &[u8]) -> BTreeMap<String, String> {
    BTreeMap::from([
        (format!("{artifact}.md5"), format!("{:x}", Md5::digest(contents))),
        (format!("{artifact}.sha1"), format!("{:x}", Sha1::digest(contents))),
    ])
}

/// Only Central can tell whether it finds the public key on a key server.
fn check_signature(bundle: &Bundle, artifact: &str) -> Option<String> {
    let path = format!("{artifact}.asc");
    match bundle.get(&path) {
        None => Some(format!("{path} is missing")),
        Some(signature) if signature.starts_with(b"-----BEGIN PGP SIGNATURE-----") => None,
        Some(_) => Some(format!("{path} is no PGP signature")),
    }
}

fn required<'pom>(project: Node<'pom, '_>, path: &str) -> Result<&'pom str, String> {
    text_at(project, path).ok_or_else(|| format!("the POM lacks {path}"))
}

/// The value of `${name}` among the POM's properties, or any other text as it is.
fn resolve_property<'pom>(project: Node<'pom, '_>, text: &'pom str) -> &'pom str {
    let Some(name) = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else { return text };
    text_at(project, &format!("properties/{name}")).unwrap_or(text)
}

/// The text of the first element at a path such as `scm/url`, unless it is blank.
fn text_at<'pom>(parent: Node<'pom, '_>, path: &str) -> Option<&'pom str> {
    let text = elements(parent, path).first()?.text()?.trim();
    (!text.is_empty()).then_some(text)
}

fn elements<'pom, 'input>(parent: Node<'pom, 'input>, path: &str) -> Vec<Node<'pom, 'input>> {
    let mut found = vec![parent];
    for name in path.split('/') {
        found = found.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const PREFIX: &str = "org/example/tool/1.0/tool-1.0";
    const POM: &str = r#"<project xmlns="http://maven.apache.org/POM/4.0.0">
      <groupId>org.example</groupId><artifactId>tool</artifactId><version>1.0</version>
      <name>Tool</name><description>Does things.</description><url>https://example.org</url>
      <licenses><license><name>MIT</name><url>https://example.org/license</url></license></licenses>
      <developers><developer><name>Owner</name></developer></developers>
      <scm><connection>scm:read</connection><developerConnection>scm:write</developerConnection>
        <url>https://example.org/source</url></scm>
      <properties><library.version>2.5</library.version></properties>
      <dependencies><dependency>
        <groupId>org.other</groupId><artifactId>library</artifactId><version>${library.version}</version>
      </dependency></dependencies>
    </project>"#;

    fn bundle_of(prefix: &str, pom: &str) -> Bundle {
        let mut bundle = Bundle::new();
        add_artifact(&mut bundle, &format!("{prefix}.pom"), pom);
        for suffix in [".jar", "-sources.jar", "-javadoc.jar"] {
            add_artifact(&mut bundle, &format!("{prefix}{suffix}"), suffix);
        }
        bundle
    }

    fn add_artifact(bundle: &mut Bundle, artifact: &str, contents: &str) {
        bundle.insert(artifact.to_owned(), contents.into());
        bundle.insert(format!("{artifact}.asc"), "-----BEGIN PGP SIGNATURE-----\n".into());
        for (path, checksum) in checksums(artifact, contents.as_bytes()) {
            bundle.insert(path, checksum.into());
        }
    }

    fn check_edited_pom(from: &str, to: &str) -> Vec<String> {
        check(&bundle_of(PREFIX, &POM.replace(from, to)))
    }

    #[test]
    fn a_complete_bundle_passes() {
        assert_eq!(check(&bundle_of(PREFIX, POM)), Vec::<String>::new());
    }

    #[test]
    fn checksums_are_those_of_the_standards() {
        let checksums = checksums("file", b"abc");
        assert_eq!(checksums["file.md5"], "900150983cd24fb0d6963f7d28e17f72");
        assert_eq!(checksums["file.sha1"], "a9993e364706816aba3e25717850c26c9cd0d89d");
    }

    #[test]
    fn each_jar_signature_and_checksum_is_required() {
        let complete = bundle_of(PREFIX, POM);
        assert_eq!(complete.len(), 16);
        for path in complete.keys().filter(|path| !path.ends_with(".pom")) {
            let mut bundle = complete.clone();
            bundle.remove(path);
            assert_eq!(check(&bundle), [format!("{path} is missing")]);
        }
    }

    #[test]
    fn one_readable_pom_is_required() {
        assert_eq!(check(&Bundle::new()), ["it has 0 POMs, and needs one"]);
        let violations = check_edited_pom("</project>", "");
        assert!(violations[0].starts_with(&format!("{PREFIX}.pom is no XML")), "{violations:?}");
    }

    #[test]
    fn a_file_that_changed_after_its_checksums_is_refused() {
        let mut bundle = bundle_of(PREFIX, POM);
        bundle.insert(format!("{PREFIX}.jar"), "other".into());
        let expected = ["md5", "sha1"].map(|extension| format!("{PREFIX}.jar.{extension} does not match its file"));
        assert_eq!(check(&bundle), expected);
    }

    #[test]
    fn an_empty_signature_is_refused() {
        let mut bundle = bundle_of(PREFIX, POM);
        bundle.insert(format!("{PREFIX}.jar.asc"), Vec::new());
        assert_eq!(check(&bundle), [format!("{PREFIX}.jar.asc is no PGP signature")]);
    }

    #[test]
    fn each_element_of_the_pom_is_required() {
        for (path, value) in [
            ("groupId", "org.example"),
            ("artifactId", "tool"),
            ("version", "1.0"),
            ("name", "Tool"),
            ("description", "Does things."),
            ("url", "https://example.org"),
            ("licenses/license/name", "MIT"),
            ("licenses/license/url", "https://example.org/license"),
            ("developers/developer/name", "Owner"),
            ("scm/connection", "scm:read"),
            ("scm/developerConnection", "scm:write"),
            ("scm/url", "https://example.org/source"),
        ] {
            assert_eq!(check_edited_pom(&format!(">{value}<"), "> <"), [format!("the POM lacks {path}")]);
        }
    }

    #[test]
    fn a_snapshot_is_refused() {
        let pom = POM.replace(">1.0<", ">1.0-SNAPSHOT<");
        let bundle = bundle_of(&PREFIX.replace("1.0", "1.0-SNAPSHOT"), &pom);
        assert_eq!(check(&bundle), ["the version 1.0-SNAPSHOT is a snapshot"]);
    }

    #[test]
    fn a_dependency_that_central_cannot_have_is_refused() {
        assert_eq!(check_edited_pom("2.5", "2.5-SNAPSHOT"), ["the dependency library is a snapshot"]);
        let own = check_edited_pom("org.other", "org.example");
        assert_eq!(own, ["the dependency library is our own, and is not in the bundle"]);
    }

    #[test]
    fn a_file_outside_the_folder_of_the_coordinates_is_refused() {
        let mut bundle = bundle_of(PREFIX, POM);
        add_artifact(&mut bundle, "org/example/tool/maven-metadata.xml", "<metadata/>");
        let expected = format!("org/example/tool/maven-metadata.xml does not follow the repository layout, {PREFIX}*");
        assert!(check(&bundle).contains(&expected));
        let misplaced = check(&bundle_of("org.example/tool/1.0/tool-1.0", POM));
        assert!(misplaced.contains(&format!("{PREFIX}.pom is missing")), "{misplaced:?}");
    }
}
