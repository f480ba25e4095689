//! How objects of the JDK's types are made. None of these ways reaches a file, a socket or a clock.

use firsthand_classfile::ClassName;
use firsthand_sequences::Member;

use crate::cluster::Operation;

/// For each type, or several with spaces between them, the members that give one: `Class` stands for its constructors,
/// and `Class#name` for static methods and fields, where a name may end in `*`. Names without a package are in
/// `java.util`.
const PRODUCERS: [(&str, &str); 38] = [
    ("java.lang.Iterable Collection", "ArrayList ArrayList ArrayList Arrays#asList LinkedHashSet"),
    ("List AbstractList RandomAccess", "ArrayList ArrayList Arrays#asList"),
    ("Set", "LinkedHashSet LinkedHashSet TreeSet"),
    ("SortedSet NavigableSet", "TreeSet"),
    ("Queue Deque", "LinkedList ArrayDeque"),
    ("Map", "LinkedHashMap LinkedHashMap TreeMap"),
    ("SortedMap NavigableMap", "TreeMap"),
    ("Dictionary", "Hashtable"),
    ("java.util.concurrent.ConcurrentMap", "java.util.concurrent.ConcurrentHashMap"),
    ("java.util.concurrent.BlockingQueue", "java.util.concurrent.LinkedBlockingQueue"),
    ("Map$Entry", "AbstractMap$SimpleEntry"),
    ("Iterator", "List#iterator"),
    ("ListIterator", "List#listIterator"),
    ("Enumeration", "Collections#enumeration"),
    ("java.util.stream.Stream", "List#stream"),
    ("Comparator", "Collections#reverseOrder Comparator#naturalOrder java.lang.String#CASE_INSENSITIVE_ORDER"),
    ("Locale", "Locale#ROOT Locale#US Locale#ENGLISH Locale#FRANCE Locale#GERMANY"),
    ("TimeZone", "SimpleTimeZone"),
    ("Calendar", "GregorianCalendar"),
    ("java.lang.Appendable", "java.lang.StringBuilder java.io.StringWriter"),
    ("java.lang.Throwable java.lang.Exception", "java.lang.RuntimeException java.io.IOException"),
    ("java.io.Writer", "java.io.StringWriter"),
    ("java.io.Reader java.lang.Readable", "java.io.StringReader"),
    ("java.io.InputStream", "java.io.ByteArrayInputStream"),
    ("java.io.OutputStream", "java.io.ByteArrayOutputStream"),
    ("java.io.DataInput", "java.io.DataInputStream"),
    ("java.io.DataOutput", "java.io.DataOutputStream"),
    ("java.nio.charset.Charset", "java.nio.charset.StandardCharsets#*"),
    ("java.nio.file.Path", "java.nio.file.Paths#get"),
    ("java.text.NumberFormat java.text.Format", "java.text.DecimalFormat"),
    (
        "java.time.temporal.Temporal java.time.temporal.TemporalAccessor java.time.temporal.TemporalAdjuster",
        "java.time.LocalDate#of java.time.LocalDate#of java.time.LocalDateTime#of java.time.LocalTime#of \
         java.time.Instant#ofEpochSecond java.time.YearMonth#of java.time.ZonedDateTime#of java.time.OffsetDateTime#of \
         java.time.chrono.ThaiBuddhistDate#of",
    ),
    ("java.time.temporal.TemporalAmount", "java.time.Period#of* java.time.Duration#of*"),
    ("java.time.temporal.TemporalField", "java.time.temporal.ChronoField#* java.time.temporal.IsoFields#*"),
    ("java.time.temporal.TemporalUnit", "java.time.temporal.ChronoUnit#* java.time.temporal.IsoFields#*"),
    ("java.time.temporal.TemporalQuery", "java.time.temporal.TemporalQueries#*"),
    ("java.time.chrono.ChronoLocalDate java.time.chrono.Era", "java.time.LocalDate#of java.time.chrono.IsoEra#*"),
    ("java.time.ZoneId java.time.ZoneOffset", "java.time.ZoneOffset#UTC java.time.ZoneOffset#ofHours"),
    ("java.time.Clock", "java.time.Clock#fixed"),
];

/// The classes of these packages make their own objects.
const SELF_PRODUCING_PACKAGES: [&str; 5] = ["java.util.", "java.time.", "java.math.", "java.text.", "java.nio."];
const SELF_PRODUCING_CLASSES: &str = "java.lang.Object java.lang.StringBuilder java.lang.StringBuffer java.net.URI java.io.File \
    java.io.StringWriter java.io.StringReader java.io.ByteArrayInputStream java.io.ByteArrayOutputStream \
    java.io.DataInputStream java.io.DataOutputStream java.io.BufferedReader java.io.PushbackReader";

/// Some members of a class of the JDK.
#[derive(Debug, Clone)]
pub struct JdkProducer {
    pub class: ClassName,
    /// A name, or the start of the names of static members and then `*`.
    name_pattern: &'static str,
}

pub fn for_class(class: &str) -> Vec<JdkProducer> {
    for (types, producers) in PRODUCERS {
        if types.split(' ').any(|listed| qualified(listed) == class) {
            return producers.split(' ').map(JdkProducer::parse).collect();
        }
    }
    let produces_itself = SELF_PRODUCING_PACKAGES.iter().any(|package| class.starts_with(package))
        || SELF_PRODUCING_CLASSES.split(' ').any(|listed| listed == class)
        || class.ends_with("Exception");
    if produces_itself { vec![JdkProducer { class: class.into(), name_pattern: "*" }] } else { Vec::new() }
}

impl JdkProducer {
    fn parse(entry: &'static str) -> Self {
        let (class, name_pattern) = entry.split_once('#').unwrap_or((entry, "<init>"));
        Self { class: qualified(class).into(), name_pattern }
    }

    pub fn matches(&self, operation: &Operation) -> bool {
        let name = &operation.member.name;
        let has_name = match self.name_pattern.strip_suffix('*') {
            Some(prefix) => name == prefix || (name.starts_with(prefix) && !operation.needs_receiver()),
            None => name == self.name_pattern,
        };
        has_name && is_usual(&operation.member)
    }
}

fn qualified(name: &str) -> String {
    if name.contains('.') { name.to_owned() } else { format!("java.util.{name}") }
}

/// Whether a member gives the same on every machine, and is a usual way to get an object.
fn is_usual(member: &Member) -> bool {
    let Member { owner, name, .. } = member;
    let parameters = member.parameters();
    let is_collection = owner.starts_with("java.util.")
        && ["List", "Set", "Map", "Deque", "Queue", "table"].iter().any(|suffix| owner.ends_with(suffix));
    let is_location = |ty: &String| ty.ends_with(".File") || ty.ends_with(".Path") || ty.ends_with(".URI");
    let needs_file = parameters.iter().any(is_location);
    match name.as_str() {
        "<init>" if is_collection => parameters.is_empty(),
        "<init>" if owner.starts_with("java.math.") => parameters == ["int"] || parameters == ["java.lang.String"],
        "<init>" => !needs_file && parameters.len() <= 3,
        "from" | "parse" | "valueOf" => !owner.starts_with("java.time."),
        _ => !needs_file && !name.contains("efault") && !name.starts_with("system") && !name.starts_with("tick"),
    }
}
