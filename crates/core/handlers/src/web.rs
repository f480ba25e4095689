//! The handlers of HTTP requests: Spring MVC and WebFlux, JAX-RS, Micronaut and servlets.

use firsthand_classfile::{Annotation, access};
use firsthand_rundata::{Handler, Trigger};

use crate::declaration::{Declaration, find};
use crate::functional;
use crate::route::{self, ANY_VERB, UNKNOWN_PREFIX, VERBS};

pub(crate) const SPRING: &str = "org/springframework/";
pub(crate) const JAX_RS: &str = "jakarta/ws/rs/";
pub(crate) const MICRONAUT: &str = "io/micronaut/http/annotation/";

#[rustfmt::skip]
const SPRING_MAPPINGS: [&str; 12] = [
    "RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping",
    "HttpExchange", "GetExchange", "PostExchange", "PutExchange", "PatchExchange", "DeleteExchange",
];
const SPRING_CONTROLLERS: [&str; 4] =
    ["Controller", "RestController", "RepositoryRestController", "BasePathAwareController"];
const SPRING_PATHS: [&str; 3] = ["value", "path", "url"];

/// An interface with one of these describes another service, and its methods send requests.
const CLIENTS: [&str; 3] = ["FeignClient", "RegisterRestClient", "Client"];

pub(crate) fn handler(method: &Declaration<'_>) -> Option<Handler> {
    let frameworks = [spring, graphql, jax_rs, micronaut, servlet, without_route];
    let routes = frameworks.iter().find_map(|routes_of| routes_of(method))?;
    Some(Handler { trigger: Trigger::Request, routes })
}

fn spring(method: &Declaration<'_>) -> Option<Vec<String>> {
    let mapping = find(&method.annotations, SPRING, &SPRING_MAPPINGS)?;
    let of_class = &method.lineage.annotations;
    if !serves(method, mapping, find(of_class, SPRING, &SPRING_CONTROLLERS).is_some()) {
        return None;
    }
    let class_mapping = find(of_class, SPRING, &SPRING_MAPPINGS);
    let mut verbs = verb_named_by(mapping.simple_name()).map_or_else(|| mapping.texts(&["method"]), |verb| vec![verb]);
    if verbs.is_empty() {
        verbs = texts(class_mapping, &["method"]);
    }
    Some(route::all(&verbs, &texts(class_mapping, &SPRING_PATHS), &mapping.texts(&SPRING_PATHS)))
}

fn graphql(method: &Declaration<'_>) -> Option<Vec<String>> {
    let operations = ["QueryMapping", "MutationMapping", "SubscriptionMapping"];
    let mapping = find(&method.annotations, "org/springframework/graphql/", &operations)?;
    let operation = mapping.simple_name().trim_end_matches("Mapping").to_lowercase();
    let field = mapping.texts(&["value", "name"]).first().copied().unwrap_or(method.member.name());
    Some(vec![format!("{operation} {field}")])
}

fn jax_rs(method: &Declaration<'_>) -> Option<Vec<String>> {
    let mapping = find(&method.annotations, JAX_RS, &VERBS).or(find(&method.annotations, JAX_RS, &["HttpMethod"]))?;
    if !serves(method, mapping, true) {
        return None;
    }
    let verbs = verb_named_by(mapping.simple_name()).map_or_else(|| mapping.texts(&["value"]), |verb| vec![verb]);
    // Without a path of its own, the class is a sub-resource: its place is that of whichever method returns it.
    let class_path = find(&method.lineage.annotations, JAX_RS, &["Path"]);
    let prefixes = class_path.map_or(vec![UNKNOWN_PREFIX], |path| path.texts(&["value"]));
    Some(route::all(&verbs, &prefixes, &texts(find(&method.annotations, JAX_RS, &["Path"]), &["value"])))
}

fn micronaut(method: &Declaration<'_>) -> Option<Vec<String>> {
    let mappings = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Trace", "CustomHttpMethod"];
    let mapping = find(&method.annotations, MICRONAUT, &mappings)?;
    let controller = find(&method.lineage.annotations, MICRONAUT, &["Controller"]);
    if !serves(method, mapping, controller.is_some()) {
        return None;
    }
    let verbs = verb_named_by(mapping.simple_name()).map_or_else(|| mapping.texts(&["method"]), |verb| vec![verb]);
    Some(route::all(&verbs, &texts(controller, &["value"]), &mapping.texts(&["value", "uri", "uris"])))
}

fn servlet(method: &Declaration<'_>) -> Option<Vec<String>> {
    let verb = match method.member.name() {
        "service" => ANY_VERB,
        name => {
            let verb = name.strip_prefix("do")?;
            VERBS.into_iter().find(|known| known.eq_ignore_ascii_case(verb))?
        }
    };
    let servlets = ["jakarta/servlet/http/HttpServlet", "jakarta/servlet/GenericServlet", "jakarta/servlet/Servlet"];
    let takes_request = matches!(method.parameters()[..], [request, _response] if request.ends_with("ServletRequest"));
    if !takes_request || !method.lineage.extends(&servlets) {
        return None;
    }
    let mapping = find(&method.lineage.annotations, "jakarta/servlet/", &["WebServlet"]);
    let patterns = texts(mapping, &["value", "urlPatterns"]);
    Some(if patterns.is_empty() { Vec::new() } else { route::all(&[verb], &[], &patterns) })
}

/// The handlers that other code gives their route.
fn without_route(method: &Declaration<'_>) -> Option<Vec<String>> {
    let is_of_jdk_server =
        method.member.name() == "handle" && method.lineage.extends(&["com/sun/net/httpserver/HttpHandler"]);
    (is_of_jdk_server || functional::is_handler(method.member)).then(Vec::new)
}

/// A client's fallback and a decorator implement the same interface as the controller, and get no requests.
fn serves(method: &Declaration<'_>, mapping: &Annotation, is_controller: bool) -> bool {
    let lineage = method.lineage;
    let is_client = lineage.annotations.iter().any(|annotation| CLIENTS.contains(&annotation.simple_name()));
    let is_marked =
        ["Controller", "RestController"].iter().any(|name| find(&lineage.annotations, "", &[name]).is_some());
    (is_marked || !is_client) && (is_controller || method.has_own(mapping) || lineage.class.is(access::ABSTRACT))
}

/// `GET` for `GetMapping`, `GetExchange`, `Get` and `GET`.
fn verb_named_by(annotation: &str) -> Option<&'static str> {
    let name = annotation.trim_end_matches("Mapping").trim_end_matches("Exchange");
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(name))
}

fn texts<'a>(annotation: Option<&'a Annotation>, elements: &[&str]) -> Vec<&'a str> {
    annotation.map(|annotation| annotation.texts(elements)).unwrap_or_default()
}
