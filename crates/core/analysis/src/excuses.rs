//! Methods that are counted, but neither listed nor gated.

use firsthand_classfile::{ClassFile, Member, Result, access};

use crate::hierarchy::Hierarchy;
use crate::{Class, Method, MethodId, Options, Shape, binary_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    // These five hold only for a method that ran.
    Accessor,
    FieldConstructor,
    BuilderSetter,
    Delegate,
    EntryPoint,
    KotlinInternal,
    /// In a package that its module does not export.
    Unexported,
    InternalPackage,
    /// Public, but made by the compiler.
    Synthetic,
    /// Matched by one of the user's globs.
    Glob,
    /// It, or what it is written in, has one of the user's annotations.
    Annotation,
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

pub(crate) fn is_entry_point(class: &ClassFile<'_>, member: &Member<'_>, options: &Options) -> Result<bool> {
    let marks_entry = |descriptor: &&str| {
        let annotation = descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';');
        let simple = annotation.rsplit(['/', '$']).next().unwrap_or(annotation);
        let known = |(packages, names): &(&[&str], &[&str])| {
            packages.iter().any(|package| annotation.starts_with(package)) && names.contains(&simple)
        };
        ENTRY_POINTS.iter().any(known) || any_named(&[descriptor], &options.entry_points)
    };
    let called_back = |(callback, methods): &(&str, &[&str])| {
        let older =
            |name: &str| name.strip_prefix("javax/").is_some_and(|it| Some(it) == callback.strip_prefix("jakarta/"));
        (methods.is_empty() || methods.contains(&member.name()))
            && class.interfaces().chain(class.super_name()).any(|name| name == *callback || older(name))
    };
    Ok(class.annotations_of(member)?.iter().any(marks_entry) || CALLBACKS.iter().any(called_back))
}

/// Whether the user named one of these annotations, which are given by their descriptors.
pub(crate) fn any_named(annotations: &[&str], names: &[String]) -> bool {
    names.iter().any(|name| {
        let name = name.trim().trim_start_matches('@').replace('$', ".");
        annotations.iter().any(|descriptor| {
            let internal = descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';');
            let qualified = binary_name(internal).replace('$', ".");
            qualified == name || qualified.rsplit('.').next() == Some(&name)
        })
    })
}

pub(crate) fn assign(classes: &mut [Class], hierarchy: &Hierarchy, options: &Options) {
    // Mappings are often declared on an interface that the controller implements.
    let has_entry_points: Vec<_> =
        classes.iter().map(|class| class.virtual_methods().any(|(_, method)| method.entry_point)).collect();
    for at in 0..classes.len() {
        let annotated: Vec<_> = hierarchy.ancestors(at).into_iter().filter(|class| has_entry_points[*class]).collect();
        let by_glob = options.excuse.find_class(&classes[at].name).is_some();
        for id in MethodId::in_class(classes, at) {
            let declaration = &id.of(classes).declaration;
            let inherited = (annotated.iter().flat_map(|class| classes[*class].virtual_methods()))
                .any(|(_, above)| above.entry_point && declaration.is_virtual() && above.matches(declaration));
            classes[at].methods[id.method].declaration.entry_point |= inherited;
            classes[at].methods[id.method].excuse = excuse(classes, id, by_glob, options);
        }
    }
    if !options.excuse.is_empty() || !options.excuse_annotations.is_empty() {
        silence_inner_code(classes);
    }
}

/// What the user says of a class or method holds for the classes and lambdas that are written inside it.
fn silence_inner_code(classes: &mut [Class]) {
    // A class sorts after the one around it, whose name starts its own.
    for at in 0..classes.len() {
        let around = classes[at].outline.nesting.as_ref().and_then(|nesting| {
            let outer = &classes[classes.binary_search_by(|class| class.name.as_str().cmp(&nesting.outer)).ok()?];
            Some((outer, nesting.in_method.as_deref()))
        });
        let annotated = around.is_some_and(|(outer, _)| outer.outline.annotated);
        // Only the method's name is known, so all of its overloads must agree.
        let inherited = around.and_then(|(outer, name)| {
            let mut namesakes = outer.methods.iter().filter(|method| Some(method.name()) == name);
            namesakes.clone().all(Method::is_silenced).then(|| namesakes.next()?.excuse)?
        });
        let class = &mut classes[at];
        class.outline.annotated |= annotated;
        if let Some(excuse) = inherited.or(annotated.then_some(Excuse::Annotation)) {
            class.methods.iter_mut().for_each(|method| method.excuse = Some(excuse));
        }
        let methods = &mut class.methods;
        let mut pending: Vec<_> = (0..methods.len()).filter(|at| methods[*at].is_silenced()).collect();
        while let Some(user) = pending.pop() {
            for used in methods[user].body.uses.clone() {
                if methods[used].is_lambda() && !methods[used].is_silenced() {
                    methods[used].excuse = methods[user].excuse;
                    pending.push(used);
                }
            }
        }
    }
}

fn excuse(classes: &[Class], id: MethodId, by_glob: bool, options: &Options) -> Option<Excuse> {
    let (class, method) = (&classes[id.class], id.of(classes));
    let named = || options.excuse.find(&format!("{}#{}", class.name, method.name())).is_some();
    if by_glob || (!options.excuse.is_empty() && named()) {
        return Some(Excuse::Glob);
    }
    if class.outline.annotated || method.annotated {
        return Some(Excuse::Annotation);
    }
    let bytecode_only = (class.outline.hidden)
        .or(method.kotlin_internal.then_some(Excuse::KotlinInternal))
        .or((method.accessible && method.declaration.is(access::SYNTHETIC)).then_some(Excuse::Synthetic));
    if bytecode_only.is_some() || !method.reach().ran() {
        return bytecode_only;
    }
    match method.shape() {
        _ if method.declaration.entry_point => Some(Excuse::EntryPoint),
        Shape::Accessor => Some(Excuse::Accessor),
        Shape::FieldConstructor => Some(Excuse::FieldConstructor),
        Shape::BuilderSetter => Some(Excuse::BuilderSetter),
        Shape::Delegate => Some(Excuse::Delegate),
        Shape::Refusal | Shape::Straight | Shape::Branching => None,
    }
}
