//! How objects of the JDK's types are made. None of these reaches a file, a socket or a clock.

/// For each type, or several with spaces between them, the members that give one: `Class` stands for its constructors,
/// and `Class#name` for static methods and fields, where a name may end in `*`. Names without a package are in
/// `java.util`.
const MAKERS: [(&str, &str); 38] = [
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
const PLAIN_PACKAGES: [&str; 5] = ["java.util.", "java.time.", "java.math.", "java.text.", "java.nio."];
const PLAIN_CLASSES: &str = "java.lang.Object java.lang.StringBuilder java.lang.StringBuffer java.net.URI java.io.File \
    java.io.StringWriter java.io.StringReader java.io.ByteArrayInputStream java.io.ByteArrayOutputStream \
    java.io.DataInputStream java.io.DataOutputStream java.io.BufferedReader java.io.PushbackReader";

pub fn is_jdks(class: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun."].iter().any(|start| class.starts_with(start))
}

/// Classes, each with the start of the names of its members and whether that is the whole name.
pub fn makers_of(class: &str) -> Vec<(String, &'static str, bool)> {
    let qualified = |name: &str| if name.contains('.') { name.to_owned() } else { format!("java.util.{name}") };
    let Some((_, makers)) = MAKERS.iter().find(|(types, _)| types.split(' ').any(|it| qualified(it) == class)) else {
        let is_plain = PLAIN_PACKAGES.iter().any(|it| class.starts_with(it))
            || PLAIN_CLASSES.split(' ').any(|it| it == class)
            || class.ends_with("Exception");
        return Vec::from_iter(is_plain.then(|| (class.to_owned(), "", false)));
    };
    let maker = |maker: &'static str| {
        let (owner, name) = maker.split_once('#').unwrap_or((maker, "<init>"));
        (qualified(owner), name.trim_end_matches('*'), !name.ends_with('*'))
    };
    makers.split(' ').map(maker).collect()
}

/// Whether a member of the JDK gives the same on every machine, and is a usual way to get an object.
pub fn is_usual(owner: &str, name: &str, parameters: &[String]) -> bool {
    let is_collection = owner.starts_with("java.util.")
        && ["List", "Set", "Map", "Deque", "Queue", "table"].iter().any(|it| owner.ends_with(it));
    let needs_file = parameters.iter().any(|it| it.ends_with(".File") || it.ends_with(".Path") || it.ends_with(".URI"));
    match name {
        "<init>" if is_collection => parameters.is_empty(),
        "<init>" if owner.starts_with("java.math.") => {
            matches!(parameters, [only] if ["int", "java.lang.String"].contains(&&**only))
        }
        "<init>" => !needs_file && parameters.len() <= 3,
        "from" | "parse" | "valueOf" => !owner.starts_with("java.time."),
        _ => !needs_file && !name.contains("efault") && !name.starts_with("system") && !name.starts_with("tick"),
    }
}
