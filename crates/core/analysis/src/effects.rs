//! What some code does to the world, as far as its instructions and the names of what it calls tell.

use firsthand_classfile::{ClassFile, Insn, MemberRef, op};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u32 {
        /// Saves, deletes or sends something.
        const PUBLISHES = 1;
        /// Sets a field or an element, or calls a method that is named for a change.
        const MUTATES = 1 << 1;
        const COMPUTES = 1 << 2;
        /// Works with `BigDecimal`s or money.
        const MONEY = 1 << 3;
        /// Works with permissions, passwords or tokens.
        const SECURITY = 1 << 4;
        /// Answers with a validation error or an error status.
        const REJECTS = 1 << 5;
        /// Makes an exception that is not the JDK's.
        const THROWS_OWN = 1 << 6;
        /// Makes one of the JDK's exceptions for bad input.
        const THROWS_FOR_INPUT = 1 << 7;
        /// Makes any other of the JDK's exceptions.
        const THROWS_OTHER = 1 << 8;
        /// Says by an exception's class or message that it should not be reached.
        const UNREACHABLE = 1 << 9;
        /// Logs, prints or counts for monitoring.
        const LOGS = 1 << 10;
        /// Depends on the machine, the JDK's version a thread's timing or a weaver.
        const PLATFORM = 1 << 11;
        const USER_INTERFACE = 1 << 12;
        /// Calls a test framework.
        const TESTS = 1 << 13;
        const RETURNS_VALUE = 1 << 14;
        /// Calls any other method.
        const CALLS = 1 << 15;
        /// Closes, flushes or unlocks something.
        const CLEANS_UP = 1 << 16;

        const THROWS = Self::THROWS_OWN.bits() | Self::THROWS_FOR_INPUT.bits() | Self::THROWS_OTHER.bits();
    }
}

/// By how the class's internal name starts.
#[rustfmt::skip]
const LIBRARIES: &[(Effects, &[&str])] = &[
    (Effects::LOGS, &[
        "org/slf4j/", "java/util/logging/", "org/apache/log4j/", "org/apache/logging/", "org/apache/commons/logging/",
        "org/jboss/logging/", "io/quarkus/logging/", "android/util/Log", "timber/", "mu/", "io/github/oshai/",
        "com/google/common/flogger/", "java/lang/System$Logger", "java/io/PrintStream", "io/micrometer/",
    ]),
    (Effects::MONEY, &["java/math/BigDecimal", "javax/money/", "org/javamoney/", "org/joda/money/"]),
    (Effects::SECURITY, &[
        "org/springframework/security/", "io/jsonwebtoken/", "com/auth0/", "com/nimbusds/", "org/apache/shiro/",
        "javax/crypto/", "java/security/Principal", "io/quarkus/security/", "io/micronaut/security/",
    ]),
    (Effects::USER_INTERFACE, &["javax/swing/", "java/awt/", "javafx/", "android/view/", "android/widget/", "org/eclipse/swt/"]),
    (Effects::TESTS, &["org/junit/", "junit/", "org/testng/", "org/assertj/", "org/mockito/", "io/kotest/", "io/mockk/"]),
    (Effects::PLATFORM, &["java/lang/Runtime", "java/lang/Process", "java/lang/ClassLoader", "java/lang/Thread", "sun/", "org/aspectj/"]),
];

/// How words in the names of methods start.
const SECURITY_WORDS: [&str; 6] = ["Permission", "Password", "Authori", "Authentic", "Admin", "Role"];

#[rustfmt::skip]
const UNREACHABLE_MESSAGES: &[&str] = &[
    "should never", "should not happen", "shouldn't happen", "should not be reached", "never happen", "cannot happen",
    "can't happen", "unreachable", "never get here", "not get here", "impossible", "internal error", "not implemented", "not yet implemented", "a bug",
    "just in case", "defensive", "sanity check", "cannot occur", "can't occur", "shouldn't ever", "should not occur",
];

/// Whether a message or a comment says that its code should not be reached.
pub(crate) fn says_unreachable(text: &str) -> bool {
    let text = text.to_lowercase();
    UNREACHABLE_MESSAGES.iter().any(|words| text.contains(words))
}

impl Effects {
    pub(crate) fn of<'i>(class: &ClassFile<'_>, insns: impl Iterator<Item = &'i Insn> + Clone) -> Self {
        let mut effects =
            insns.clone().fold(Self::empty(), |effects, insn| effects | Self::of_instruction(class, insn));
        if effects.intersects(Self::THROWS) {
            let constants = insns.filter(|insn| insn.op == op::LDC).filter_map(Insn::constant);
            let mut messages = constants.filter_map(|constant| class.pool.string(constant).ok());
            if messages.any(says_unreachable) {
                effects |= Self::UNREACHABLE;
            }
        }
        effects
    }

    fn of_instruction(class: &ClassFile<'_>, insn: &Insn) -> Self {
        let member = || class.pool.member(insn.constant()?).ok();
        let effects = match insn.op {
            op::PUTFIELD | op::PUTSTATIC => Some(Self::MUTATES),
            // Compilers use the bitwise ones for `!` and for default arguments.
            op::IADD..=op::LUSHR => Some(Self::COMPUTES),
            op::IRETURN..=op::ARETURN => Some(Self::RETURNS_VALUE),
            op::NEW => insn.constant().and_then(|index| class.pool.class_name(index).ok()).map(Self::of_new),
            op::GETSTATIC => member().filter(is_error_status).map(|_| Self::REJECTS),
            op::INVOKEVIRTUAL..=op::INVOKEINTERFACE => member().map(Self::of_call),
            _ => None,
        };
        effects.unwrap_or_default()
    }

    fn of_new(class: &str) -> Self {
        let simple_name = class.rsplit('/').next().unwrap_or(class);
        if !simple_name.ends_with("Exception") && !simple_name.ends_with("Error") {
            return Self::empty();
        }
        match simple_name {
            _ if !class.starts_with("java/") && !class.starts_with("kotlin/") => Self::THROWS_OWN,
            "AssertionError" | "InternalError" | "Error" | "NotImplementedError" | "ExceptionInInitializerError" => {
                Self::THROWS_OTHER | Self::UNREACHABLE
            }
            "IllegalArgumentException"
            | "NumberFormatException"
            | "ParseException"
            | "DateTimeException"
            | "ArithmeticException"
            | "IndexOutOfBoundsException"
            | "NoSuchElementException"
            | "EOFException" => Self::THROWS_FOR_INPUT,
            _ => Self::THROWS_OTHER,
        }
    }

    /// What the class and the name of a method say of a call of it.
    pub fn of_call(callee: MemberRef<'_>) -> Self {
        let MemberRef { owner, name, descriptor } = callee;
        // Most calls are of this class, and none of them says anything.
        if owner.starts_with("java/lang/StringB") {
            return Self::empty();
        }
        let library = LIBRARIES.iter().find(|(_, starts)| starts.iter().any(|start| owner.starts_with(start)));
        let of_library = library.map_or(Self::empty(), |(effects, _)| *effects);
        let is_logger = of_library == Self::LOGS || owner.ends_with("Logger") || owner.ends_with("/Log");
        if is_logger || ["printStackTrace", "log", "println"].contains(&name) && !owner.ends_with("Math") {
            return Self::LOGS;
        }
        if name == "<init>" || callee.is_boxing() || is_intrinsic(owner) {
            return of_library - Self::PLATFORM;
        }
        // As in `throw syntaxError("…")`.
        let made = match descriptor.strip_suffix("Exception;").and_then(|_| descriptor.rsplit_once(")L")) {
            Some((_, class)) => Self::of_new(class.trim_end_matches(';')),
            None => Self::empty(),
        };
        of_library | made | Self::of_name(owner, name) | Self::CALLS
    }

    fn of_name(owner: &str, name: &str) -> Self {
        let verb = &name[..name.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(name.len())];
        let is_jdk = owner.starts_with("java/") || owner.starts_with("kotlin/");
        let effects = match (verb, name) {
            (_, "getProperty" | "getenv" | "exit" | "gc") if owner == "java/lang/System" => Self::PLATFORM,
            (_, "sendRedirect") => Self::empty(),
            (_, "forName") if owner == "java/lang/Class" => Self::PLATFORM,
            (_, "badRequest" | "notFound" | "sendError" | "addError" | "addConstraintViolation") | ("reject", _) => {
                Self::REJECTS
            }
            ("save" | "persist" | "delete" | "send" | "publish" | "commit" | "rollback" | "upsert", _)
            | ("charge" | "refund" | "transfer" | "pay" | "withdraw" | "deposit" | "debit" | "credit", _)
            | (_, "executeUpdate" | "convertAndSend" | "batchUpdate") => Self::PUBLISHES,
            ("update" | "insert" | "store" | "emit" | "fire" | "notify" | "dispatch" | "cancel", _) if !is_jdk => {
                Self::PUBLISHES
            }
            ("remove" | "merge" | "create", _) if is_store(owner) => Self::PUBLISHES,
            ("set" | "add" | "put" | "remove" | "clear" | "push" | "write" | "register" | "reset", _) => Self::MUTATES,
            ("close" | "flush" | "unlock" | "release" | "shutdown" | "dispose", _) => Self::CLEANS_UP,
            _ => Self::empty(),
        };
        let mut words = name.match_indices(|letter: char| letter.is_ascii_uppercase()).map(|(start, _)| &name[start..]);
        let is_security = !is_jdk && words.any(|word| SECURITY_WORDS.iter().any(|start| word.starts_with(start)));
        if is_security { effects | Self::SECURITY } else { effects }
    }

    /// How much more a bug costs in such code than in plain code.
    pub fn stakes(self) -> f64 {
        let factors = [
            (Self::PUBLISHES, 1.4),
            (Self::REJECTS | Self::THROWS_OWN, 1.4),
            (Self::MONEY | Self::SECURITY, 1.25),
            (Self::THROWS_FOR_INPUT | Self::COMPUTES | Self::MUTATES, 1.1),
            (Self::PLATFORM, 0.5),
            (Self::USER_INTERFACE, 0.4),
        ];
        factors.into_iter().filter(|(any_of, _)| self.intersects(*any_of)).map(|(_, factor)| factor).product()
    }

    /// Whether it logs, and apart from the message does nothing.
    pub fn only_logs(self) -> bool {
        self.contains(Self::LOGS) && (self - Self::LOGS - Self::CALLS - Self::COMPUTES - Self::PLATFORM).is_empty()
    }
}

fn is_intrinsic(owner: &str) -> bool {
    owner.starts_with("kotlin/jvm/internal/") || owner.starts_with("kotlin/coroutines/") || owner == "kotlin/ResultKt"
}

fn is_store(owner: &str) -> bool {
    ["Repository", "Dao", "DAO", "EntityManager", "Service"].iter().any(|ending| owner.ends_with(ending))
}

fn is_error_status(field: &MemberRef<'_>) -> bool {
    let errors = ["BAD_REQUEST", "NOT_FOUND", "UNAUTHORIZED", "FORBIDDEN", "CONFLICT", "UNPROCESSABLE_ENTITY", "GONE"];
    field.owner.contains("Status") && errors.contains(&field.name)
}
