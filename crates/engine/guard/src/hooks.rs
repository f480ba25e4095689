//! Where the JDK reaches the world outside, from Java 8 on. A class or method that a JDK lacks is passed over, unless
//! it is one that every JDK must have.

/// A method of `Guard.java`, and the operands that it is given. The receiver is 0, and the first parameter 1.
#[derive(Debug, Clone, Copy)]
pub struct Check(pub &'static str, pub &'static [usize]);

#[derive(Debug)]
pub struct Hook {
    /// Internal names.
    pub classes: &'static [&'static str],
    /// With spaces between them. Each is a name, and may go on with the start of a descriptor.
    pub methods: &'static str,
    pub checks: &'static [Check],
    /// What the caller tries to do.
    pub what: &'static str,
    pub is_essential: bool,
}

const FORBID: &[Check] = &[Check("forbid", &[])];
const CHANGE_THIS: &[Check] = &[Check("change", &[0])];
const CHANGE_FIRST: &[Check] = &[Check("change", &[1])];
const OPEN: &[Check] = &[Check("open", &[1, 2])];
const KEEP: &[Check] = &[Check("keep", &[])];
const LOOK: &[Check] = &[Check("look", &[])];
const NOTICE: &[Check] = &[Check("notice", &[])];

const FILE: &[&str] = &["java/io/File"];
const FILES: &[&str] = &["java/nio/file/Files"];
const PROVIDERS: &[&str] = &[
    "sun/nio/fs/AbstractFileSystemProvider",
    "sun/nio/fs/UnixFileSystemProvider",
    "sun/nio/fs/WindowsFileSystemProvider",
];

const WRITE: &str = "write a file";
const DELETE: &str = "delete a file";
const NETWORK: &str = "use the network";
const SETTING: &str = "change a setting of the JVM";
const READ: &str = "look at files";
pub const CLOCK: &str = "read the clock or throw dice";

const fn must(classes: &'static [&str], methods: &'static str, checks: &'static [Check], what: &'static str) -> Hook {
    Hook { classes, methods, checks, what, is_essential: true }
}

const fn may(classes: &'static [&str], methods: &'static str, checks: &'static [Check], what: &'static str) -> Hook {
    Hook { classes, methods, checks, what, is_essential: false }
}

pub const HOOKS: &[Hook] = &[
    must(FILE, "delete deleteOnExit", CHANGE_THIS, DELETE),
    must(
        FILE,
        "mkdir createNewFile setLastModified setReadOnly setWritable setReadable setExecutable",
        CHANGE_THIS,
        WRITE,
    ),
    must(FILE, "renameTo", &[Check("change", &[0]), Check("change", &[1])], WRITE),
    must(FILE, "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;", &[Check("createIn", &[3])], WRITE),
    must(&["java/io/FileOutputStream"], "<init>(Ljava/io/File;Z", CHANGE_FIRST, WRITE),
    must(&["java/io/RandomAccessFile"], "<init>(Ljava/io/File;", OPEN, WRITE),
    must(PROVIDERS, "newByteChannel newFileChannel newAsynchronousFileChannel", OPEN, WRITE),
    must(PROVIDERS, "implDelete", CHANGE_FIRST, DELETE),
    must(PROVIDERS, "createDirectory setAttribute", CHANGE_FIRST, WRITE),
    must(PROVIDERS, "copy", &[Check("change", &[2])], WRITE),
    must(PROVIDERS, "move createLink createSymbolicLink", &[Check("change", &[1]), Check("change", &[2])], WRITE),
    must(FILES, "setPosixFilePermissions setOwner setLastModifiedTime", CHANGE_FIRST, WRITE),
    may(&["sun/nio/fs/UnixSecureDirectoryStream"], "deleteFile deleteDirectory move", FORBID, DELETE),
    may(&["sun/nio/fs/UnixSecureDirectoryStream"], "newByteChannel", FORBID, WRITE),
    must(&["java/lang/ProcessBuilder"], "start startPipeline", FORBID, "start a process"),
    may(&["java/lang/ProcessHandleImpl"], "destroyProcess", FORBID, "end a process"),
    must(&["java/lang/Runtime"], "exit halt", FORBID, "end the JVM"),
    must(&["java/net/Socket", "java/net/ServerSocket"], "connect bind", FORBID, NETWORK),
    must(&["java/net/DatagramSocket"], "<init>", FORBID, NETWORK),
    must(&["sun/nio/ch/Net"], "socket serverSocket", FORBID, NETWORK),
    may(&["sun/nio/ch/UnixDomainSockets"], "socket", FORBID, NETWORK),
    must(&["java/net/InetAddress"], "getAddressesFromNameService getHostFromNameService isReachable", FORBID, NETWORK),
    must(
        &["java/lang/System"],
        "setProperty clearProperty setProperties setIn setOut setErr setSecurityManager",
        KEEP,
        SETTING,
    ),
    must(&["java/util/Locale", "java/util/TimeZone"], "setDefault", KEEP, SETTING),
    must(&["java/lang/Runtime"], "addShutdownHook", KEEP, SETTING),
    must(
        FILE,
        "exists isDirectory isFile list listFiles length lastModified canRead canWrite getAbsolutePath",
        LOOK,
        READ,
    ),
    must(
        FILES,
        "exists notExists isDirectory isRegularFile list walk walkFileTree newDirectoryStream size",
        LOOK,
        READ,
    ),
    must(
        FILES,
        "newInputStream newBufferedReader newByteChannel readAllBytes readAllLines readString lines readAttributes copy",
        LOOK,
        READ,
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
        READ,
    ),
    must(&["java/util/Scanner"], "<init>(Ljava/io/File; <init>(Ljava/nio/file/Path;", LOOK, READ),
    must(&["java/nio/channels/FileChannel"], "open", LOOK, READ),
    must(&["java/lang/Thread"], "start", NOTICE, "start a thread"),
    must(&["java/time/Clock"], "system systemUTC systemDefaultZone", NOTICE, CLOCK),
];
