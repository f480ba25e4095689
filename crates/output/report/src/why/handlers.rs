//! Finds the handlers of a request: `POST /owners/{id}/edit`, `/owners/7/edit` or a URL.

use firsthand_analysis::{Analysis, MethodId, Trigger};
use firsthand_handlers::leads_to;

use super::near_matches::{Candidate, near_matches};
use super::subject::{Subject, not_found};
use crate::text::printable;

/// The verb of a route that takes them all.
const ANY_VERB: &str = "ANY";

/// `None` if the query does not look like a request.
pub(super) fn find(analysis: &Analysis<'_>, query: &str) -> Option<Result<Vec<Subject>, String>> {
    let (verb, target) = match query.split_once(' ') {
        Some((verb, target)) if verb.chars().all(|letter| letter.is_ascii_alphabetic()) => (Some(verb), target.trim()),
        _ => (None, query),
    };
    let path = match target.split_once("://") {
        Some((_scheme, rest)) => rest.find('/').map_or("/", |start| &rest[start..]),
        None if target.starts_with('/') => target,
        None => return None,
    };
    let path = path.split(['?', '#']).next().unwrap_or(path);
    let routes: Vec<_> = analysis.methods().flat_map(|id| routes_of(analysis, id)).collect();
    let takes_verb =
        |route: &&Route<'_>| verb.is_none_or(|verb| route.verb == ANY_VERB || route.verb.eq_ignore_ascii_case(verb));
    let fitting: Vec<_> =
        routes.iter().filter(takes_verb).filter_map(|route| Some((route.fit(path)?, route.handler))).collect();
    let Some(best) = fitting.iter().map(|(fit, _)| *fit).max() else {
        let candidates: Vec<_> =
            routes.iter().map(|route| Candidate { spelling: route.pattern, shown: route.text }).collect();
        let problem = format!("no handler takes {}", printable(query));
        return Some(Err(not_found(&problem, &near_matches(path, '/', &candidates))));
    };
    Some(Ok(fitting.iter().filter(|(fit, _)| *fit == best).map(|(_, handler)| Subject::Method(*handler)).collect()))
}

struct Route<'a> {
    handler: MethodId,
    text: &'a str,
    verb: &'a str,
    pattern: &'a str,
}

/// The greatest wins, as `/owners/new` does over `/owners/{id}`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    literal_segments: usize,
    takes_whole_path: bool,
}

fn routes_of<'a>(analysis: &'a Analysis<'_>, id: MethodId) -> impl Iterator<Item = Route<'a>> {
    let handler = analysis[id].handler.iter().filter(|handler| handler.trigger == Trigger::Request);
    handler.flat_map(|handler| &handler.routes).filter_map(move |text| {
        let (verb, pattern) = text.split_once(' ')?;
        Some(Route { handler: id, text, verb, pattern })
    })
}

impl Route<'_> {
    fn fit(&self, path: &str) -> Option<Fit> {
        let literal_segments = segments(self.pattern).filter(|segment| !segment.contains(['{', '*'])).count();
        let takes_whole_path = segments(self.pattern).count() == segments(path).count();
        // The path may start with the server's own prefix, but then `/` and `/{id}` would take anything.
        let is_meant = takes_whole_path || literal_segments > 0 || self.pattern.contains('*');
        (is_meant && leads_to(path, self.text)?).then_some(Fit { literal_segments, takes_whole_path })
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}
