//! The handlers of events and of messages.

use firsthand_rundata::{Handler, Trigger};

use crate::declaration::{Declaration, find};
use crate::web::SPRING;

/// An annotation that subscribes a method to queues or topics.
struct Subscription {
    package: &'static str,
    annotation: &'static str,
    /// The word for what it subscribes to, and the elements that name those.
    noun: &'static str,
    elements: &'static [&'static str],
    /// If the class has the annotation, this one marks its methods.
    on_methods: Option<&'static str>,
}

#[rustfmt::skip]
const SUBSCRIPTIONS: [Subscription; 12] = [
    Subscription { package: SPRING, annotation: "JmsListener", noun: "queue", elements: &["destination"], on_methods: None },
    Subscription { package: SPRING, annotation: "KafkaListener", noun: "topic", elements: &["topics"], on_methods: Some("KafkaHandler") },
    Subscription { package: SPRING, annotation: "RabbitListener", noun: "queue", elements: &["queues"], on_methods: Some("RabbitHandler") },
    Subscription { package: SPRING, annotation: "PulsarListener", noun: "topic", elements: &["topics"], on_methods: None },
    Subscription { package: SPRING, annotation: "MessageMapping", noun: "message", elements: &["value"], on_methods: None },
    Subscription { package: SPRING, annotation: "SubscribeMapping", noun: "subscription", elements: &["value"], on_methods: None },
    Subscription { package: "io/awspring/", annotation: "SqsListener", noun: "queue", elements: &["value", "queueNames"], on_methods: Some("SqsHandler") },
    Subscription { package: "io/micronaut/", annotation: "Topic", noun: "topic", elements: &["value"], on_methods: None },
    Subscription { package: "io/micronaut/", annotation: "Queue", noun: "queue", elements: &["value"], on_methods: None },
    Subscription { package: "org/eclipse/microprofile/", annotation: "Incoming", noun: "channel", elements: &["value"], on_methods: None },
    Subscription { package: "io/quarkus/", annotation: "ConsumeEvent", noun: "address", elements: &["value"], on_methods: None },
    Subscription { package: "jakarta/websocket/", annotation: "OnMessage", noun: "message", elements: &[], on_methods: None },
];

/// A framework sends its own events, such as that it has started, so no test can.
const FRAMEWORK_EVENTS: [&str; 5] = [SPRING, "io/micronaut/", "io/quarkus/", "jakarta/", "javax/"];

pub(crate) fn handler(method: &Declaration<'_>) -> Option<Handler> {
    if let Some(routes) = subscribed_to(method) {
        return Some(Handler { trigger: Trigger::Message, routes });
    }
    let mut events = events_of(method)?;
    events.retain(|event| !FRAMEWORK_EVENTS.iter().any(|package| event.starts_with(package)));
    let routes: Vec<_> =
        events.iter().filter_map(|event| event.rsplit(['/', '$']).next()).map(|name| format!("event {name}")).collect();
    (!routes.is_empty()).then_some(Handler { trigger: Trigger::Event, routes })
}

fn subscribed_to(method: &Declaration<'_>) -> Option<Vec<String>> {
    if method.member.name() == "onMessage" && method.lineage.extends(&["jakarta/jms/MessageListener"]) {
        return Some(Vec::new());
    }
    if method.annotations.is_empty() {
        return None;
    }
    SUBSCRIPTIONS.iter().find_map(|Subscription { package, annotation, noun, elements, on_methods }| {
        let of_class = find(&method.lineage.annotations, package, &[annotation]);
        let is_marked = on_methods.is_some_and(|marker| find(&method.annotations, package, &[marker]).is_some());
        let subscription = find(&method.annotations, package, &[annotation]).or(of_class.filter(|_| is_marked))?;
        Some(subscription.texts(elements).iter().map(|name| format!("{noun} {name}")).collect())
    })
}

/// The internal names of the events that the method listens to.
fn events_of<'m>(method: &'m Declaration<'_>) -> Option<Vec<&'m str>> {
    let annotations = &method.annotations;
    let of_spring = ["EventListener", "TransactionalEventListener", "ApplicationModuleListener"];
    let annotation = find(annotations, SPRING, &of_spring)
        .or(find(annotations, "io/micronaut/", &["EventListener", "TransactionalEventListener"]))
        .or(find(annotations, "com/google/common/eventbus/", &["Subscribe"]))
        .or(find(annotations, "org/greenrobot/", &["Subscribe"]));
    let named = annotation.map(|annotation| annotation.texts(&["value", "classes"])).unwrap_or_default();
    if named.iter().any(|event| event.contains('/')) {
        return Some(named);
    }
    let interfaces =
        ["org/springframework/context/ApplicationListener", "io/micronaut/context/event/ApplicationEventListener"];
    let implements = method.member.name() == "onApplicationEvent" && method.lineage.extends(&interfaces);
    let position = if annotation.is_some() || implements { 0 } else { observed_parameter(method)? };
    Some(vec![*method.parameters().get(position)?])
}

/// CDI marks the parameter. With `@Initialized` and its like, the event is the container's own.
fn observed_parameter(method: &Declaration<'_>) -> Option<usize> {
    let parameters = method.lineage.class.parameter_annotations(method.member).ok()?;
    parameters.iter().position(|annotations| {
        let has = |names: &[&str]| find(annotations, "jakarta/enterprise/", names).is_some();
        has(&["Observes", "ObservesAsync"]) && !has(&["Initialized", "BeforeDestroyed", "Destroyed"])
    })
}
