//! Recognises the methods that a framework calls, by their annotations or the types that they implement.

use firsthand_classfile::{ClassFile, Member, Result};
use firsthand_handlers::is_either_edition;

use crate::{Options, names};

pub(crate) fn is_entry_point(class: &ClassFile<'_>, member: &Member<'_>, options: &Options) -> Result<bool> {
    let annotations = class.annotations_of(member)?;
    Ok(annotations.iter().any(|descriptor| is_among(descriptor, ENTRY_POINTS))
        || names::has_annotation_named(&annotations, &options.entry_points)
        || is_callback(class, member)
        || (member.name() == "<init>" && class.annotations()?.iter().any(|descriptor| is_among(descriptor, BEANS))))
}

fn is_among(descriptor: &str, annotations: &[(&[&str], &[&str])]) -> bool {
    let annotation = names::class_of_descriptor(descriptor);
    let simple_name = annotation.rsplit(['/', '$']).next().unwrap_or(annotation);
    annotations.iter().any(|(packages, simple_names)| {
        packages.iter().any(|package| annotation.starts_with(package)) && simple_names.contains(&simple_name)
    })
}

fn is_callback(class: &ClassFile<'_>, member: &Member<'_>) -> bool {
    CALLBACKS.iter().any(|(callback_type, methods)| {
        let mut supertypes = class.interfaces().chain(class.super_name());
        (methods.is_empty() || methods.contains(&member.name()))
            && supertypes.any(|supertype| is_either_edition(supertype, callback_type))
    })
}

/// Annotations that make a framework call a method: a package prefix, and simple names found under it.
#[rustfmt::skip]
const ENTRY_POINTS: &[(&[&str], &[&str])] = &[
    (&["org/springframework/"], &[
        "RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping",
        "ExceptionHandler", "ModelAttribute", "InitBinder", "MessageMapping", "SubscribeMapping", "QueryMapping",
        "MutationMapping", "SchemaMapping", "Bean", "Autowired", "Scheduled", "Schedules", "EventListener",
        "TransactionalEventListener", "ApplicationModuleListener", "JmsListener", "KafkaListener", "KafkaHandler",
        "RabbitListener", "RabbitHandler", "ServiceActivator", "ReadOperation", "WriteOperation", "DeleteOperation",
    ]),
    (&["jakarta/", "javax/"], &[
        "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Path", "PostConstruct", "PreDestroy", "Inject",
        "Produces", "Schedule", "AroundInvoke", "OnOpen", "OnMessage", "OnClose", "OnError", "PrePersist",
        "PostPersist", "PreUpdate", "PostUpdate", "PreRemove", "PostRemove", "PostLoad", "AssertTrue", "AssertFalse",
    ]),
    (&["org/aspectj/lang/"], &["Around", "Before", "After", "AfterReturning", "AfterThrowing"]),
    (&["io/micronaut/"], &["Get", "Post", "Put", "Patch", "Delete", "Error", "Bean", "Scheduled", "EventListener"]),
    (&["io/quarkus/", "org/eclipse/microprofile/"], &["Scheduled", "ConsumeEvent", "Incoming", "Outgoing"]),
    (&["com/google/", "dagger/", "org/greenrobot/"], &["Provides", "Subscribe"]),
    (&["com/fasterxml/jackson/"], &["JsonCreator", "JsonValue"]),
];

/// Likewise, annotations that make a container construct a class.
#[rustfmt::skip]
const BEANS: &[(&[&str], &[&str])] = &[
    (&["org/springframework/"], &[
        "Component", "Service", "Repository", "Controller", "RestController", "ControllerAdvice", "RestControllerAdvice",
        "Configuration", "AutoConfiguration", "SpringBootApplication",
    ]),
    (&["jakarta/", "javax/"], &["Singleton", "ApplicationScoped", "RequestScoped", "Stateless", "Path", "WebServlet"]),
    (&["io/micronaut/"], &["Controller", "Factory"]),
];

/// Types that a framework calls back, with their methods; none means every method. `javax` counts as `jakarta`.
const CALLBACKS: &[(&str, &[&str])] = &[
    ("org/springframework/context/ApplicationListener", &["onApplicationEvent"]),
    ("org/springframework/boot/CommandLineRunner", &["run"]),
    ("org/springframework/boot/ApplicationRunner", &["run"]),
    ("org/springframework/beans/factory/InitializingBean", &["afterPropertiesSet"]),
    ("org/springframework/beans/factory/DisposableBean", &["destroy"]),
    ("org/springframework/core/convert/converter/Converter", &["convert"]),
    ("org/springframework/web/servlet/HandlerInterceptor", &["preHandle", "postHandle", "afterCompletion"]),
    ("org/springframework/web/servlet/config/annotation/WebMvcConfigurer", &[]),
    ("org/springframework/web/method/support/HandlerMethodArgumentResolver", &["supportsParameter", "resolveArgument"]),
    ("com/fasterxml/jackson/databind/JsonSerializer", &["serialize"]),
    ("com/fasterxml/jackson/databind/JsonDeserializer", &["deserialize"]),
    ("jakarta/servlet/Filter", &["doFilter"]),
    ("jakarta/jms/MessageListener", &["onMessage"]),
    ("jakarta/persistence/AttributeConverter", &["convertToDatabaseColumn", "convertToEntityAttribute"]),
    ("jakarta/validation/ConstraintValidator", &["initialize", "isValid"]),
    ("jakarta/ws/rs/ext/ExceptionMapper", &["toResponse"]),
];
