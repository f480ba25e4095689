//! Where libraries send a request, an event or a message, still in the thread of whoever told them to.

use firsthand_classfile::{ClassFile, CodeEditor, Insn, Member, MethodDescriptor, Operand, Result, access, op};
use firsthand_rundata::Trigger::{self, Event, Message, Request};
use jni::jni_str;
use jni::signature::RuntimeMethodSignature;
use jni::strings::JNIString;

use self::Destination::{Getter, Text, Types};
use crate::runtime::{self, REQUESTS};
use crate::vm::{Env, JObject};

#[derive(Debug)]
pub struct SendPoint {
    pub trigger: Trigger,
    class: &'static str,
    method: &'static str,
    /// The class of the parameter that tells where it goes, the last if there are several. Or [`THIS`].
    parameter: &'static str,
    destination: Destination,
}

/// How that object tells.
#[derive(Debug)]
enum Destination {
    Text,
    /// The name of a method, and the class that it returns.
    Getter(&'static str, &'static str),
    /// By the names of its class and supertypes.
    Types,
}

const THIS: &str = "this";
const OBJECT: &str = "java/lang/Object";
const STRING: &str = "java/lang/String";
const URI: &str = "java/net/URI";

const fn point(
    trigger: Trigger,
    class: &'static str,
    method: &'static str,
    parameter: &'static str,
    destination: Destination,
) -> SendPoint {
    SendPoint { trigger, class, method, parameter, destination }
}

#[rustfmt::skip]
pub static POINTS: [SendPoint; 24] = [
    point(Request, "sun/net/www/protocol/http/HttpURLConnection", "writeRequests", THIS, Getter("getURL", "java/net/URL")),
    point(Request, "jdk/internal/net/http/HttpClientImpl", "sendAsync", "java/net/http/HttpRequest", Getter("uri", URI)),
    point(Request, "org/apache/http/protocol/HttpRequestExecutor", "execute", "org/apache/http/HttpRequest", Getter("getRequestLine", "org/apache/http/RequestLine")),
    point(Request, "org/apache/hc/core5/http/impl/io/HttpRequestExecutor", "execute", "org/apache/hc/core5/http/ClassicHttpRequest", Getter("getRequestUri", STRING)),
    point(Request, "org/apache/hc/client5/http/impl/async/CloseableHttpAsyncClient", "execute", "org/apache/hc/client5/http/async/methods/SimpleHttpRequest", Getter("getRequestUri", STRING)),
    point(Request, "okhttp3/OkHttpClient", "newCall", "okhttp3/Request", Getter("url", "okhttp3/HttpUrl")),
    point(Request, "org/springframework/http/client/AbstractClientHttpRequest", "execute", THIS, Getter("getURI", URI)),
    point(Request, "org/springframework/web/reactive/function/client/DefaultWebClient$DefaultRequestBodyUriSpec", "exchange", THIS, Getter("initUri", URI)),
    point(Request, "org/springframework/test/web/reactive/server/DefaultWebTestClient$DefaultRequestBodyUriSpec", "exchange", THIS, Getter("initUri", URI)),
    point(Request, "reactor/netty/http/client/HttpClientFinalizer", "uri", STRING, Text),
    point(Request, "org/glassfish/jersey/client/ClientRuntime", "createRunnableForAsyncProcessing", "org/glassfish/jersey/client/ClientRequest", Getter("getUri", URI)),
    point(Request, "io/micronaut/http/client/netty/DefaultHttpClient", "exchange", "io/micronaut/http/HttpRequest", Getter("getUri", URI)),

    point(Event, "org/springframework/context/support/AbstractApplicationContext", "publishEvent", OBJECT, Types),
    point(Event, "com/google/common/eventbus/EventBus", "post", OBJECT, Types),
    point(Event, "org/greenrobot/eventbus/EventBus", "post", OBJECT, Types),
    point(Event, "org/jboss/weld/event/EventImpl", "fireAsync", OBJECT, Types),
    point(Event, "io/quarkus/arc/impl/EventImpl", "fireAsync", OBJECT, Types),

    point(Message, "org/springframework/jms/core/JmsTemplate", "doSend", "jakarta/jms/Destination", Text),
    point(Message, "org/springframework/jms/core/JmsTemplate", "doSend", "javax/jms/Destination", Text),
    point(Message, "org/apache/activemq/ActiveMQSession", "send", "org/apache/activemq/command/ActiveMQDestination", Text),
    point(Message, "org/apache/activemq/artemis/jms/client/ActiveMQMessageProducer", "doSendx", "org/apache/activemq/artemis/jms/client/ActiveMQDestination", Text),
    point(Message, "org/apache/kafka/clients/producer/KafkaProducer", "doSend", "org/apache/kafka/clients/producer/ProducerRecord", Getter("topic", STRING)),
    point(Message, "com/rabbitmq/client/impl/ChannelN", "basicPublish", STRING, Text),
    point(Message, "software/amazon/awssdk/services/sqs/DefaultSqsClient", "sendMessage", "software/amazon/awssdk/services/sqs/model/SendMessageRequest", Getter("queueUrl", STRING)),
];

pub fn has_send_points(class: &str) -> bool {
    POINTS.iter().any(|point| point.class == class)
}

/// The class, with a call of the runtime at each of its send points.
pub fn hook_send_points(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut class = ClassFile::parse(bytes)?;
    for (number, point) in (0..).zip(&POINTS) {
        for position in 0..class.methods.len() {
            let method = &class.methods[position];
            let Some(local) = point.local_in(class.name(), method) else { continue };
            let Some(code) = class.code(method)? else { continue };
            let report = runtime::invoke(&mut class.pool, REQUESTS, "sending", "(Ljava/lang/Object;I)V")?;
            let mut editor = CodeEditor::new(&code, 2);
            editor.on_entry([Insn::new(op::ALOAD, Operand::Local(local)), Insn::push(number), report]);
            editor.apply(&mut class, position)?;
        }
    }
    class.to_bytes()
}

impl SendPoint {
    /// The variable to report, if the method is this point. It is looked up, so any version of the library verifies.
    fn local_in(&self, class: &str, method: &Member<'_>) -> Option<u16> {
        if class != self.class || method.name() != self.method || method.is(access::STATIC | access::BRIDGE) {
            return None;
        }
        if self.parameter == THIS {
            return Some(0);
        }
        let parameters = MethodDescriptor::parse(method.descriptor()).ok()?.parameters;
        let wanted = format!("L{};", self.parameter);
        let position = parameters.iter().rposition(|parameter| *parameter == wanted)?;
        let slots_before: usize = parameters[..position].iter().map(|before| MethodDescriptor::slots(before)).sum();
        Some(1 + slots_before as u16)
    }

    /// Where `sent` goes. No method of the project's own classes is called: it would count as covered.
    pub fn destination(&self, env: &mut Env, sent: &JObject, is_project: impl Fn(&str) -> bool) -> Option<String> {
        match self.destination {
            Types => Some(simple_names_of_types(env, sent)),
            _ if is_project(&env.class_name_of(sent)?) => Some(String::new()),
            Text => env.call_string(sent, jni_str!("toString")),
            Getter(name, returned) => {
                let descriptor = RuntimeMethodSignature::from_str(format!("()L{returned};")).ok()?;
                let value = env.call_object(sent, &JNIString::new(name), descriptor.method_signature());
                // Another version of the library may lack the method. The sender is still worth knowing.
                Some(value.and_then(|value| env.call_string(&value, jni_str!("toString"))).unwrap_or_default())
            }
        }
    }
}

fn simple_names_of_types(env: &mut Env, object: &JObject) -> String {
    let mut names = Vec::new();
    let mut pending = Vec::from_iter(env.class_of(object));
    while let Some(class) = pending.pop() {
        let name = env.class_name(&class).unwrap_or_default();
        names.push(name.rsplit(['/', '$']).next().unwrap_or_default().to_owned());
        pending.extend(env.superclass(&class));
        pending.extend(env.interfaces(&class));
    }
    names.join(" ")
}

#[cfg(test)]
mod tests {
    use firsthand_classfile::ClassFile;
    use firsthand_project::ClassRoots;
    use firsthand_testkit::maven;

    use super::POINTS;

    /// The other points send to real servers in `tests/jvm/handlers.rs`.
    #[test]
    fn the_clients_whose_servers_no_test_starts_have_their_send_points() {
        for (library, package) in [
            ("com.rabbitmq:amqp-client:5.25.0", "com/rabbitmq/"),
            ("software.amazon.awssdk:sqs:2.59.7", "software/amazon/"),
            ("org.greenrobot:eventbus-java:3.3.1", "org/greenrobot/"),
            ("io.quarkus.arc:arc:3.33.2", "io/quarkus/"),
        ] {
            let point = POINTS.iter().find(|point| point.class.starts_with(package)).unwrap();
            let bytes = ClassRoots::open(&[maven::artifact(library)]).unwrap().read_all(point.class).remove(0);
            let class = ClassFile::parse(&bytes).unwrap();
            assert!(class.methods.iter().any(|method| point.local_in(class.name(), method).is_some()), "{library}");
        }
    }
}
