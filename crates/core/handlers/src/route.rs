//! The text of a route, and whether something that was sent takes it.

pub(crate) const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
/// For a mapping that names no method of HTTP.
pub(crate) const ANY_VERB: &str = "ANY";
/// Stands for the start of a path that the handler's class does not tell.
pub(crate) const UNKNOWN_PREFIX: &str = "...";

/// A route for each verb, each prefix of the class and each path of the method. Any of the lists may be empty.
pub(crate) fn all(verbs: &[&str], prefixes: &[&str], paths: &[&str]) -> Vec<String> {
    let mut routes = Vec::new();
    for verb in if verbs.is_empty() { &[ANY_VERB] } else { verbs } {
        for prefix in if prefixes.is_empty() { &[""] } else { prefixes } {
            for path in if paths.is_empty() { &[""] } else { paths } {
                routes.push(format!("{verb} {}", join(prefix, path)));
            }
        }
    }
    routes
}

fn join(prefix: &str, path: &str) -> String {
    let parts = [prefix.trim_matches('/'), path.trim_start_matches('/')];
    let joined = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    // A servlet's pattern may be `*.do`.
    if joined.starts_with(UNKNOWN_PREFIX) || joined.starts_with("*.") { joined } else { format!("/{joined}") }
}

/// Whether what was sent to `destination` takes the route; `None` if the route does not tell.
///
/// A request's destination is any text with its URL or path. That of an event or a message is its name.
pub fn leads_to(destination: &str, route: &str) -> Option<bool> {
    let (kind, target) = route.split_once(' ')?;
    if target.contains("${") || target.contains("#{") {
        return None;
    }
    let is_verb = kind.chars().all(|letter| letter.is_ascii_uppercase());
    match kind {
        _ if is_verb => Some(matches_path(path_in(destination)?, target)),
        "event" | "queue" | "topic" | "channel" | "address" => Some(names(destination, target)),
        _ => None,
    }
}

/// Whether the name is a whole word of the text, as `orders` is of `queue://orders`.
fn names(text: &str, name: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word))
}

fn path_in(text: &str) -> Option<&str> {
    let from_path = match text.split_once("://").filter(|(before, _)| !before.contains('?')) {
        Some((_scheme, from_host)) => {
            let host_end = from_host.find(['/', ' ', '?', ',']).unwrap_or(from_host.len());
            &from_host[host_end..]
        }
        None => &text[text.find('/')?..],
    };
    from_path.split([' ', '?', '#', ',', ';']).next()
}

/// A server may put anything before the pattern, such as its context path. So the path need only end in it.
fn matches_path(path: &str, pattern: &str) -> bool {
    // Micronaut writes optional parts and the query as `{/id}` and `{?page}`.
    let optional_part = ["{?", "{/", "{&"].iter().filter_map(|start| pattern.find(start)).min();
    let required = &pattern[..optional_part.unwrap_or(pattern.len())];
    let mut patterns = segments(required.trim_start_matches(UNKNOWN_PREFIX));
    let rest =
        patterns.iter().position(|segment| segment.starts_with('*') || segment.contains("{*") || segment.contains(':'));
    let is_open = rest.is_some() || pattern.contains("{/");
    patterns.truncate(rest.unwrap_or(patterns.len()));
    let path = segments(path);
    if patterns.is_empty() {
        return is_open || path.len() <= 1 || pattern.starts_with(UNKNOWN_PREFIX);
    }
    let fits = |window: &[&str]| {
        window.iter().zip(&patterns).all(|(given, wanted)| given == wanted || wanted.contains(['{', '*']))
    };
    let mut windows = path.windows(patterns.len());
    if is_open { windows.any(fits) } else { windows.next_back().is_some_and(fits) }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_has_one_slash_between_its_parts() {
        assert_eq!(all(&["GET", "PUT"], &["api/"], &["/pets"]), ["GET /api/pets", "PUT /api/pets"]);
        assert_eq!(all(&[], &[], &[]), ["ANY /"]);
        assert_eq!(all(&["GET"], &[UNKNOWN_PREFIX], &["{id}"]), ["GET .../{id}"]);
    }

    #[test]
    fn a_destination_takes_the_routes_that_it_fits() {
        for (destination, route, expected) in [
            ("http://localhost:80/shop/pets/7?x=/a GET", "GET /pets/{id}", Some(true)),
            ("GET /pets/7 HTTP/1.1", "GET /pets/{id}", Some(true)),
            ("GET /pets/7?back=http://a/b HTTP/1.1", "GET /pets/{id}", Some(true)),
            ("Request{method=GET, url=http://a/pets, tags={}}", "GET /pets{?page}", Some(true)),
            ("http://a/pets/7/visits", "GET /pets/{id}", Some(false)),
            ("http://a/files/a/b.txt", "GET /files/**", Some(true)),
            ("http://a", "GET /", Some(true)),
            ("http://a/pets/7", "GET /", Some(false)),
            ("queue://orders", "queue orders", Some(true)),
            ("queue://orders.failed", "queue orders", Some(false)),
            ("orders", "topic ${app.topic}", None),
            ("OrderPlaced Event Object", "event Event", Some(true)),
            ("http://a/graphql", "query pets", None),
        ] {
            assert_eq!(leads_to(destination, route), expected, "{destination} and {route}");
        }
    }
}
