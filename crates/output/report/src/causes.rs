//! How tests reach a method that they do not call, and what to do about it, in words.

use firsthand_analysis::{Analysis, Callback, CauseKind, Handler, MethodId, Through, Trigger};

use crate::phrase::{Named, Phrase};
use crate::source_words::{member, test_name};

/// For a method that is wholly or partly indirect: `reached through the delegate Cart.total()`.
pub fn how_reached(analysis: &Analysis<'_>, id: MethodId) -> Option<Phrase> {
    let method = &analysis[id];
    let cause = method.cause.as_ref()?;
    if let Some(&called) = cause.instead.first() {
        let is_overload = cause.kind == CauseKind::Overloading;
        let name = if is_overload { member(analysis, called) } else { analysis.source_name(called) };
        return Some(Phrase::from("tests call ") + Phrase::name(name, Named::Method(called)) + " instead");
    }
    let Some(caller) = cause.caller else {
        return Some(Phrase::from(match (&method.handler, cause.through) {
            (Some(_), _) if !method.knows_senders => "the recording does not tell who sent what it handled",
            (Some(_), _) => "it handled only what the application sent",
            (None, Some(Through::LibraryCallback)) => "only a library calls it back",
            (None, Some(Through::Framework)) => "only a framework calls it",
            (None, _) => "reached only through other code",
        }));
    };
    let kind = match cause.through {
        _ if analysis[caller].handler.is_some() => "",
        Some(Through::Delegate) => "the delegate ",
        Some(Through::Facade) => "the facade ",
        Some(Through::TemplateMethod) => "the template method ",
        Some(Through::LibraryCallback) => "the library's callback ",
        Some(Through::Framework) => "the framework's call of ",
        _ => "",
    };
    Some(Phrase::from(format!("reached only through {kind}")) + name_of(analysis, caller))
}

/// What a new test should do, for a handler or a callback that no test calls, or for an indirect method.
pub fn cause_advice(analysis: &Analysis<'_>, id: MethodId) -> Option<Phrase> {
    let method = &analysis[id];
    if method.called_directly() {
        return None;
    }
    if let Some(handler) = &method.handler {
        return Some(sending_advice(handler, id));
    }
    if let Some(callback) = method.callback {
        return Some(callback_advice(analysis, id, callback));
    }
    let cause = method.cause.as_ref()?;
    let class = Phrase::name(&analysis.classes[id.class].source_name, Named::Method(id));
    let caller = cause.caller.map(|caller| name_of(analysis, caller));
    Some(match (cause.kind, cause.through, caller) {
        (CauseKind::Overloading, ..) => "call this overload with the arguments that the other one fills in".into(),
        (CauseKind::Inheritance, ..) => {
            Phrase::from("repeat those tests on an instance that runs the code of ") + class
        }
        (_, Some(Through::Delegate), Some(caller)) if cause.caller.is_some_and(|caller| caller.class == id.class) => {
            Phrase::from("call it with the arguments that ") + caller + " never passes"
        }
        (_, Some(Through::Delegate), Some(caller)) => {
            Phrase::from("repeat the tests of ") + caller + " on " + class + " itself, where the logic is"
        }
        (_, Some(Through::Facade), Some(caller)) => {
            Phrase::from("test ") + class + " by itself, with the inputs that " + caller + " never passes"
        }
        (_, Some(Through::TemplateMethod), Some(caller)) => {
            Phrase::from("run ") + caller + " on a " + class + ", and check what this step adds"
        }
        (_, Some(Through::LibraryCallback), None) => callback_advice(analysis, id, Callback::Library),
        (_, Some(Through::Framework), None) => callback_advice(analysis, id, Callback::Framework),
        _ => "call it from a test, and check its own result".into(),
    })
}

fn sending_advice(handler: &Handler, id: MethodId) -> Phrase {
    let route = handler.routes.first().map(|route| Phrase::name(route, Named::Method(id)));
    match (handler.trigger, route) {
        (Trigger::Request, Some(route)) => Phrase::from("send ") + route + " from a test",
        (Trigger::Request, None) => "send it a request from a test".into(),
        (Trigger::Event, Some(route)) => Phrase::from("publish the ") + route + " from a test",
        (Trigger::Message, Some(route)) => Phrase::from("send a message to ") + route + " from a test",
        _ => "send it a message from a test".into(),
    }
}

fn callback_advice(analysis: &Analysis<'_>, id: MethodId, callback: Callback) -> Phrase {
    let driver = match callback {
        Callback::Framework => "the framework",
        Callback::Library => "the library",
        Callback::Dsl => "the DSL",
    };
    let test = analysis.test_that_reaches(id).map(|test| Phrase::name(test_name(analysis, test), Named::Test(test)));
    match test {
        Some(test) if analysis[id].reach().ran() => {
            test + format!(" reaches it through {driver}: give that other input, and check the result")
        }
        Some(test) => Phrase::from(format!("make {driver} call it, starting from ")) + test,
        None => format!("add a test that makes {driver} call it").into(),
    }
}

/// A handler by its route.
fn name_of(analysis: &Analysis<'_>, id: MethodId) -> Phrase {
    let name = analysis[id].route().map_or_else(|| analysis.source_name(id), str::to_owned);
    Phrase::name(name, Named::Method(id))
}
