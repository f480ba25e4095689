//! Spring's functional endpoints, whose handlers are told by their types and get their routes from code.

use firsthand_classfile::{
    BootstrapMethod, ClassFile, Code, Constant, Insn, Member, MemberRef, MethodRef, MethodSignature, Result, access, op,
};

use crate::route::{self, UNKNOWN_PREFIX, VERBS};

const REQUESTS: [&str; 2] = [
    "Lorg/springframework/web/reactive/function/server/ServerRequest;",
    "Lorg/springframework/web/servlet/function/ServerRequest;",
];

/// What follows the request in a handler's descriptor.
const ENDINGS: [&str; 3] = [
    ")Lreactor/core/publisher/Mono;",
    ")Lorg/springframework/web/servlet/function/ServerResponse;",
    "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;",
];

#[derive(Debug)]
pub struct FunctionalRoute {
    pub handler: MethodRef,
    pub route: String,
}

/// Whether a method with this descriptor could be a functional handler, or pass a request on to one.
pub fn takes_server_request(descriptor: &str) -> bool {
    REQUESTS.iter().any(|request| descriptor.contains(request))
}

/// A private method of this type is more likely a part of a handler. `invoke` is that of a Kotlin function.
pub(crate) fn is_handler(method: &Member<'_>) -> bool {
    has_handlers_type(method.descriptor()) && !method.is(access::PRIVATE) && method.name() != "invoke"
}

fn has_handlers_type(descriptor: &str) -> bool {
    let Some(parameters) = descriptor.strip_prefix('(') else { return false };
    REQUESTS.iter().filter_map(|request| parameters.strip_prefix(request)).any(|rest| ENDINGS.contains(&rest))
}

/// The class's own methods, lambdas above all, of which it makes handler functions.
pub(crate) fn lambdas<'c>(class: &'c ClassFile<'_>) -> Result<Vec<MethodSignature<'c>>> {
    let bootstraps = class.bootstrap_methods()?;
    let targets = bootstraps.iter().filter_map(|bootstrap| handler_function(class, bootstrap));
    Ok(targets.filter(|target| target.owner == class.name()).map(|target| target.signature()).collect())
}

/// `LambdaMetafactory` takes the implementation, and then its type as the interface has it.
fn handler_function<'c>(class: &'c ClassFile<'_>, bootstrap: &BootstrapMethod) -> Option<MemberRef<'c>> {
    let Constant::MethodType(descriptor) = class.pool.get(*bootstrap.arguments.get(2)?) else { return None };
    if !has_handlers_type(class.pool.utf8(*descriptor).ok()?) {
        return None;
    }
    class.pool.member(bootstrap.arguments[1]).ok()
}

/// The routes that a class gives to handlers, as in `GET("/pets/{id}", pets::show)`.
pub fn functional_routes(class: &ClassFile<'_>) -> Result<Vec<FunctionalRoute>> {
    let bootstraps = class.bootstrap_methods()?;
    let mut routes = Vec::new();
    if bootstraps.iter().all(|bootstrap| handler_function(class, bootstrap).is_none()) {
        return Ok(routes);
    }
    for method in &class.methods {
        if let Some(code) = class.code(method)? {
            let nests =
                |insn: &Insn| callee(class, insn).is_some_and(|called| matches!(called.name, "nest" | "andNest"));
            let is_nested = method.is(access::SYNTHETIC) || code.insns.iter().any(nests);
            routes.extend(routes_in(class, &code, &bootstraps, if is_nested { UNKNOWN_PREFIX } else { "" }));
        }
    }
    Ok(routes)
}

/// A builder gets the path and the function, and then the verb: `GET(path, function)`. With a predicate the verb comes
/// before the function: `route(GET(path), function)`.
fn routes_in(class: &ClassFile<'_>, code: &Code, bootstraps: &[BootstrapMethod], prefix: &str) -> Vec<FunctionalRoute> {
    let mut routes = Vec::new();
    let mut path = None;
    let mut verb = None;
    let mut function = None;
    for insn in &code.insns {
        let Some(constant) = insn.constant() else { continue };
        if insn.op == op::INVOKEDYNAMIC {
            let bootstrap = class.pool.call_site(constant).ok().and_then(|site| bootstraps.get(site.bootstrap_method));
            function = bootstrap.and_then(|bootstrap| handler_function(class, bootstrap));
        } else if let Ok(text) = class.pool.string(constant) {
            path = Some(text).filter(|text| text.starts_with('/')).or(path);
        } else if let Some(called) = callee(class, insn).filter(|called| VERBS.contains(&called.name)) {
            verb = Some(called.name);
        }
        if let (Some(name), Some(target)) = (verb, function) {
            let signature = target.signature();
            let handler = MethodRef {
                class: target.owner.into(),
                name: signature.name.to_owned(),
                descriptor: signature.descriptor.to_owned(),
            };
            let route = route::all(&[name], &[prefix], path.as_slice()).swap_remove(0);
            routes.push(FunctionalRoute { handler, route });
            (path, verb, function) = (None, None, None);
        }
    }
    routes
}

fn callee<'c>(class: &'c ClassFile<'_>, insn: &Insn) -> Option<MemberRef<'c>> {
    class.pool.member(insn.constant().filter(|_| insn.is_invoke())?).ok()
}
