//! Where the JDK reaches outside the JVM, from Java 8 on. A class or method that a JDK lacks is passed over, unless
//! the hook is one that every JDK must have.

use Action::{Afterwards, Check, Notice, Redirect};
use Argument::{Field, Int, Object, Returned, StreamEntry, This};

#[derive(Debug)]
pub struct Hook {
    /// Internal names.
    pub classes: &'static [&'static str],
    /// With spaces between them. Each is a name, and may go on with the start of a descriptor.
    pub methods: &'static str,
    pub actions: &'static [Action],
    pub is_essential: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// Calls this method of `Guard.java` first.
    Check(&'static str, &'static [Argument]),
    /// Calls it before each normal return.
    Afterwards(&'static str, &'static [Argument]),
    /// Points the parameter at this position, a text or a URI, at the scratch copy.
    Redirect(usize),
    /// Calls this method of `Noticing.java` first, with what the caller tries to do.
    Notice(&'static str, &'static str),
}

/// Parameters are counted from 1.
#[derive(Debug, Clone, Copy)]
pub enum Argument {
    This,
    Object(usize),
    /// Also a `boolean`.
    Int(usize),
    /// The field `file` of a view of attributes.
    Field,
    /// Only as the one argument of [`Action::Afterwards`].
    Returned,
    /// The path that a name stands for in a secure directory stream, which is a parameter or, with 0, the receiver.
    /// Without a name it is the stream's folder.
    StreamEntry {
        stream: usize,
        name: Option<usize>,
    },
}

pub const CLOCK: &str = "read the clock or throw dice";

const FILE: &[&str] = &["java/io/File"];
const FILES: &[&str] = &["java/nio/file/Files"];
const PROVIDERS: &[&str] = &[
    "sun/nio/fs/AbstractFileSystemProvider",
    "sun/nio/fs/UnixFileSystemProvider",
    "sun/nio/fs/WindowsFileSystemProvider",
];
const VIEWS: &[&str] = &[
    "sun/nio/fs/UnixFileAttributeViews$Basic",
    "sun/nio/fs/UnixFileAttributeViews$Posix",
    "sun/nio/fs/BsdFileAttributeViews$Basic",
    "sun/nio/fs/BsdFileAttributeViews$Posix",
    "sun/nio/fs/BsdFileAttributeViews$Unix",
    "sun/nio/fs/LinuxDosFileAttributeView",
    "sun/nio/fs/LinuxUserDefinedFileAttributeView",
    "sun/nio/fs/UnixUserDefinedFileAttributeView",
    "sun/nio/fs/WindowsFileAttributeViews$Basic",
    "sun/nio/fs/WindowsFileAttributeViews$Dos",
    "sun/nio/fs/WindowsAclFileAttributeView",
    "sun/nio/fs/WindowsUserDefinedFileAttributeView",
];
pub const SECURE_STREAM: &str = "sun/nio/fs/UnixSecureDirectoryStream";

const OWN_ENTRY: Argument = StreamEntry { stream: 0, name: Some(1) };
const OPENED: Action = Afterwards("opened", &[Returned]);
const OPENED_THIS: Action = Afterwards("opened", &[This]);
const CONNECT: &[Action] = &[Check("connect", &[This, Object(1)])];
const KEEP: &[Action] = &[Notice("keep", "change a setting of the JVM")];
const LOOK: &[Action] = &[Notice("look", "look at files")];

const fn must(classes: &'static [&str], methods: &'static str, actions: &'static [Action]) -> Hook {
    Hook { classes, methods, actions, is_essential: true }
}

const fn may(classes: &'static [&str], methods: &'static str, actions: &'static [Action]) -> Hook {
    Hook { classes, methods, actions, is_essential: false }
}

pub const HOOKS: [&[Hook]; 5] = [REDIRECTS, CHANGES, READS, NETWORK_AND_PROCESSES, NOTICES];

/// A path that a build wrote into a resource, or a test has in its code, leads to the scratch copy too.
const REDIRECTS: &[Hook] = &[
    must(FILE, "<init>(Ljava/lang/String;) <init>(Ljava/lang/String;Ljava/lang/String;", &[Redirect(1)]),
    must(FILE, "<init>(Ljava/net/URI;", &[Redirect(1)]),
    must(&["sun/nio/fs/UnixFileSystem", "sun/nio/fs/WindowsFileSystem"], "getPath(Ljava/lang/String;", &[Redirect(1)]),
    must(PROVIDERS, "getPath(Ljava/net/URI;", &[Redirect(1)]),
];

const CHANGES: &[Hook] = &[
    must(FILE, "delete deleteOnExit", &[Check("delete", &[This])]),
    must(FILE, "mkdir createNewFile", &[Check("create", &[This])]),
    must(FILE, "setLastModified setReadOnly setWritable setReadable setExecutable", &[Check("setAttributes", &[This])]),
    must(FILE, "renameTo", &[Check("delete", &[This]), Check("replace", &[Object(1)])]),
    // `createTempFile` has this choose a name, and then creates the file by a native call.
    must(&["java/io/File$TempDirectory"], "generateFile", &[Afterwards("create", &[Returned])]),
    must(
        &["java/io/FileOutputStream"],
        "<init>(Ljava/io/File;Z",
        &[Check("openStream", &[Object(1), Int(2)]), OPENED_THIS],
    ),
    must(
        &["java/io/RandomAccessFile"],
        "<init>(Ljava/io/File;",
        &[Check("openRandomly", &[Object(1), Object(2)]), OPENED_THIS],
    ),
    must(&["java/util/zip/ZipFile"], "<init>(Ljava/io/File;I", &[Check("openZip", &[Object(1), Int(2)])]),
    must(
        PROVIDERS,
        "newByteChannel newFileChannel newAsynchronousFileChannel",
        &[Check("openChannel", &[Object(1), Object(2)]), OPENED],
    ),
    must(PROVIDERS, "implDelete", &[Check("delete", &[Object(1)])]),
    must(PROVIDERS, "createDirectory createSymbolicLink", &[Check("create", &[Object(1)])]),
    must(PROVIDERS, "copy", &[Check("read", &[Object(1)]), Check("replace", &[Object(2)])]),
    must(PROVIDERS, "move", &[Check("delete", &[Object(1)]), Check("replace", &[Object(2)])]),
    // Whoever has a hard link can write to the file.
    must(PROVIDERS, "createLink", &[Check("write", &[Object(2)]), Check("create", &[Object(1)])]),
    must(
        VIEWS,
        "setTimes setMode setOwners updateDosAttribute updateAttributes setAcl setOwner write(Ljava/lang/String; \
         delete(Ljava/lang/String;",
        &[Check("setAttributes", &[Field])],
    ),
    may(&[SECURE_STREAM], "deleteFile(Ljava/nio deleteDirectory(Ljava/nio", &[Check("delete", &[OWN_ENTRY])]),
    may(
        &[SECURE_STREAM],
        "move(Ljava/nio",
        &[Check("delete", &[OWN_ENTRY]), Check("replace", &[StreamEntry { stream: 2, name: Some(3) }])],
    ),
    may(&[SECURE_STREAM], "newByteChannel(Ljava/nio", &[Check("openChannel", &[OWN_ENTRY, Object(2)]), OPENED]),
    // Its views change files by calls of their own, so asking for one counts as a change.
    may(&[SECURE_STREAM], "getFileAttributeView(Ljava/nio", &[Check("setAttributes", &[OWN_ENTRY])]),
    may(
        &[SECURE_STREAM],
        "getFileAttributeView(Ljava/lang/Class;",
        &[Check("setAttributes", &[StreamEntry { stream: 0, name: None }])],
    ),
];

const READS: &[Hook] = &[
    must(FILE, "exists isDirectory isFile canRead", &[Check("probe", &[This])]),
    must(&["java/lang/System"], "getenv(Ljava/lang/String;", &[Check("variable", &[Object(1)])]),
    // The map of all variables, on any system but Windows.
    may(&["java/lang/ProcessEnvironment$StringEnvironment"], "get containsKey", &[Check("variable", &[Object(1)])]),
    must(FILE, "length", &[Check("read", &[This])]),
    must(FILE, "list listFiles", &[Check("list", &[This])]),
    must(FILES, "exists notExists isDirectory isRegularFile isReadable", &[Check("probe", &[Object(1)])]),
    must(FILES, "size", &[Check("read", &[Object(1)])]),
    must(PROVIDERS, "newDirectoryStream", &[Check("list", &[Object(1)])]),
    must(&["java/io/FileInputStream"], "<init>(Ljava/io/File;", &[Check("read", &[Object(1)])]),
];

const NETWORK_AND_PROCESSES: &[Hook] = &[
    must(
        &["java/lang/ProcessImpl"],
        "start([Ljava/lang/String;",
        &[Check("start", &[Object(1), Object(3)]), Afterwards("started", &[Returned])],
    ),
    may(&["java/lang/ProcessHandleImpl"], "destroy destroyForcibly", &[Check("signal", &[This])]),
    must(&["java/net/Socket"], "connect(Ljava/net/SocketAddress;I", CONNECT),
    must(
        &["sun/nio/ch/SocketChannelImpl", "sun/nio/ch/DatagramChannelImpl", "sun/nio/ch/AsynchronousSocketChannelImpl"],
        "connect(Ljava/net/SocketAddress; blockingConnect",
        CONNECT,
    ),
    must(&["java/net/DatagramSocket"], "connect(Ljava/net/SocketAddress; send", CONNECT),
    must(
        &["java/net/DatagramSocket"],
        "connect(Ljava/net/InetAddress;",
        &[Check("connectTo", &[This, Object(1), Int(2)])],
    ),
    must(
        &["sun/nio/ch/DatagramChannelImpl"],
        "send(Ljava/nio/ByteBuffer;Ljava/net/SocketAddress;",
        &[Check("connect", &[This, Object(2)])],
    ),
    may(&["sun/nio/ch/DatagramChannelImpl"], "blockingSend(Ljava/net/DatagramPacket;", CONNECT),
    must(
        &[
            "java/net/ServerSocket",
            "java/net/DatagramSocket",
            "sun/nio/ch/ServerSocketChannelImpl",
            "sun/nio/ch/DatagramChannelImpl",
            "sun/nio/ch/AsynchronousServerSocketChannelImpl",
        ],
        "bind(Ljava/net/SocketAddress;",
        &[Check("bind", &[This, Object(1)])],
    ),
    must(
        &["java/net/InetAddress"],
        "getAddressesFromNameService getHostFromNameService",
        &[Check("lookUp", &[Object(1)])],
    ),
    must(&["java/net/InetAddress"], "isReachable", &[Check("lookUp", &[This])]),
];

const NOTICES: &[Hook] = &[
    must(&["java/lang/Runtime"], "exit halt", &[Notice("exit", "end the JVM")]),
    must(&["java/lang/System"], "setProperty clearProperty setProperties setIn setOut setErr setSecurityManager", KEEP),
    must(&["java/util/Locale", "java/util/TimeZone"], "setDefault", KEEP),
    must(&["java/lang/Runtime"], "addShutdownHook", KEEP),
    must(FILE, "exists isDirectory isFile list listFiles length lastModified canRead canWrite getAbsolutePath", LOOK),
    must(FILES, "exists notExists isDirectory isRegularFile list walk walkFileTree newDirectoryStream size", LOOK),
    must(
        FILES,
        "newInputStream newBufferedReader newByteChannel readAllBytes readAllLines readString lines readAttributes copy",
        LOOK,
    ),
    must(
        &[
            "java/io/FileInputStream",
            "java/io/FileReader",
            "java/io/RandomAccessFile",
            "java/util/zip/ZipFile",
            "java/util/jar/JarFile",
        ],
        "<init>(Ljava/io/File; <init>(Ljava/lang/String;",
        LOOK,
    ),
    must(&["java/util/Scanner"], "<init>(Ljava/io/File; <init>(Ljava/nio/file/Path;", LOOK),
    must(&["java/nio/channels/FileChannel"], "open", LOOK),
    must(&["java/lang/Thread"], "start", &[Notice("notice", "start a thread")]),
    must(&["java/time/Clock"], "system systemUTC systemDefaultZone", &[Notice("notice", CLOCK)]),
];
