//! Where the JDK, from Java 8 on, and a few libraries are made to say what a test uses.
//!
//! The workers' guard hooks public methods, since it must refuse in time. These hooks only watch, so they sit at the
//! fewest and innermost places: each class that has one costs start-up time.

use Value::{Field, Number, Parameter, Returned, Text, This};
use When::{Entry, Exit, Throw};

use super::event::Event::{self, *};

#[derive(Debug)]
pub struct Hook {
    /// With spaces between them. Each is a name, and may go on with the start of a descriptor.
    pub methods: &'static str,
    pub when: When,
    pub event: Event,
    pub values: &'static [Value],
    /// Whether footprints have a gap if the class is there and has none of the methods.
    pub is_essential: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    Entry,
    Exit,
    /// As an exception leaves. Such a hook has one value, which is a text.
    Throw,
}

/// Parameters are counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    This,
    Parameter(usize),
    /// The first parameter that is a `String`.
    Text,
    /// A parameter that is an `int` or a `boolean`; only as the last value.
    Number(usize),
    /// A field that the class itself declares.
    Field(&'static str),
    /// Only as the first value.
    Returned,
    ClassName,
}

const fn must(methods: &'static str, when: When, event: Event, values: &'static [Value]) -> Hook {
    Hook { methods, when, event, values, is_essential: true }
}

const fn may(methods: &'static str, when: When, event: Event, values: &'static [Value]) -> Hook {
    Hook { methods, when, event, values, is_essential: false }
}

const FIRST: &[Value] = &[Parameter(1)];
const BOTH: &[Value] = &[Parameter(1), Parameter(2)];
const THIS_AND_FIRST: &[Value] = &[This, Parameter(1)];
const PATH: &[Value] = &[Field("path")];
const BOUND: &[Value] = &[This, Field("localAddress")];

/// For each class of the project.
pub const INITIALISER: &[Hook] = &[
    may("<clinit>", Entry, InitialiserStarts, &[Value::ClassName]),
    may("<clinit>", Exit, InitialiserEnds, &[Value::ClassName]),
    may("<clinit>", Throw, InitialiserEnds, &[Value::ClassName]),
];

pub fn hooks_of(class: &str) -> &'static [Hook] {
    let tables = [files, class_path, sockets, surroundings, native_code, contexts];
    tables.iter().find_map(|table| table(class)).unwrap_or_default()
}

macro_rules! hooks {
    ($($hook:expr),* $(,)?) => { const { &[$($hook),*] } };
}

fn files(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        "java/io/File" => hooks![
            must("exists isDirectory isFile canRead canWrite canExecute", Entry, Probes, PATH),
            must("length", Entry, Reads, PATH),
            must("list listFiles", Entry, Lists, PATH),
            must("mkdir createNewFile", Entry, Creates, PATH),
            must("createNewFile", Exit, Wrote, PATH),
            must("createTempFile", Exit, MadeTemporary, &[Returned]),
            must("delete", Entry, Deletes, PATH),
            must("renameTo", Entry, Moves, &[Field("path"), Parameter(1)]),
            must("renameTo", Exit, Wrote, FIRST),
        ],
        "java/io/FileInputStream" => hooks![must("open", Entry, Reads, FIRST)],
        "java/io/FileOutputStream" => {
            hooks![must("open", Entry, OpensOutput, &[Parameter(1), Number(2)]), must("open", Exit, Wrote, FIRST),]
        }
        "java/io/RandomAccessFile" => hooks![
            must("open", Entry, OpensRandomly, &[Parameter(1), Number(2)]),
            must("open", Exit, OpenedRandomly, &[Parameter(1), Number(2)]),
        ],
        "java/util/zip/ZipFile" => hooks![
            must("<init>(Ljava/io/File;ILjava", Entry, Reads, FIRST),
            must("<init>(Ljava/io/File;ILjava", Exit, OpenedZip, THIS_AND_FIRST),
            must("getInputStream", Entry, ReadsZipEntry, THIS_AND_FIRST),
            must("entries stream jarEntries jarStream entryNameStream", Entry, ListsZip, &[This]),
        ],
        "java/nio/file/Files" => hooks![must("size", Entry, Reads, FIRST)],
        "sun/nio/fs/AbstractFileSystemProvider" => hooks![must("readAttributes", Entry, Probes, FIRST)],
        "sun/nio/fs/UnixFileSystemProvider" | "sun/nio/fs/WindowsFileSystemProvider" => hooks![
            must("checkAccess readAttributes readAttributesIfExists", Entry, Probes, FIRST),
            may("exists isDirectory isRegularFile isReadable isWritable isExecutable", Entry, Probes, FIRST),
            must("newDirectoryStream", Entry, Lists, FIRST),
            must("newByteChannel newFileChannel newAsynchronousFileChannel", Entry, OpensChannel, BOTH),
            must("newByteChannel newFileChannel newAsynchronousFileChannel", Exit, OpenedChannel, BOTH),
            must("createDirectory", Entry, Creates, FIRST),
            must("createSymbolicLink", Entry, Links, FIRST),
            must("createLink", Entry, Copies, &[Parameter(2), Parameter(1)]),
            must("implDelete", Entry, Deletes, FIRST),
            must("copy", Entry, Copies, BOTH),
            must("move", Entry, Moves, BOTH),
            must("copy move", Exit, Wrote, &[Parameter(2)]),
            must("createLink", Exit, Wrote, FIRST),
        ],
        "sun/nio/fs/UnixPath" | "sun/nio/fs/WindowsPath" => hooks![must("toRealPath", Entry, Probes, &[This])],
        "sun/nio/fs/UnixSecureDirectoryStream" => hooks![must("newByteChannel", Entry, OpensUnseen, &[])],
        _ => return None,
    })
}

fn class_path(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        // The JDK's caches lie behind these methods.
        "java/lang/Class" => hooks![
            must("forName", Exit, FoundClass, &[Returned]),
            must("forName(Ljava/lang/String;", Throw, MissedClass, &[Text]),
            must("privateGetDeclaredFields privateGetPublicFields", Entry, Reflects, &[This]),
            must("privateGetDeclaredMethods privateGetPublicMethods", Entry, Reflects, &[This]),
            must("privateGetDeclaredConstructors", Entry, Reflects, &[This]),
            must("annotationData", Entry, Reflects, &[This]),
            must("getEnumConstantsShared enumConstantDirectory", Entry, Reflects, &[This]),
            may(
                "getGenericInfo getDeclaredClasses getRecordComponents getPermittedSubclasses",
                Entry,
                Reflects,
                &[This]
            ),
            must("resolveName", Exit, FindsResource, &[Returned]),
        ],
        "java/lang/ClassLoader" => hooks![
            must("loadClass(Ljava/lang/String;)", Exit, FoundClass, &[Returned]),
            must("loadClass(Ljava/lang/String;)", Throw, MissedClass, &[Text]),
            must("getResource getResources", Entry, FindsResource, FIRST),
            may("loadLibrary(Ljava/lang/Class;Ljava/io/File; loadLibrary0", Entry, Reads, &[Parameter(2)]),
            must("loadLibrary(Ljava/lang/Class;", Exit, LoadedLibrary, FIRST),
        ],
        "java/io/ObjectStreamClass" => hooks![must("lookup(Ljava/lang/Class;Z", Entry, Reflects, FIRST)],
        "java/beans/Introspector" => hooks![must("getBeanInfo(Ljava/lang/Class;", Entry, Reflects, FIRST)],
        "java/util/ResourceBundle" => hooks![must("getBundleImpl", Entry, FindsBundle, &[Text])],
        _ => return None,
    })
}

fn sockets(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        "java/net/Socket" => hooks![must("connect(Ljava/net/SocketAddress;I", Entry, Connects, THIS_AND_FIRST)],
        // Up to Java 12, and from then on.
        "java/net/SocketInputStream" | "java/net/SocketOutputStream" => {
            hooks![may("socketRead socketWrite", Entry, Talks, &[Field("socket")])]
        }
        "java/net/Socket$SocketInputStream" | "java/net/Socket$SocketOutputStream" => {
            hooks![must("read([B write([B", Entry, Talks, &[Field("parent")])]
        }
        "sun/nio/ch/SocketChannelImpl" | "sun/nio/ch/AsynchronousSocketChannelImpl" => hooks![
            must("connect(Ljava/net/SocketAddress; blockingConnect", Entry, Connects, THIS_AND_FIRST),
            must("read write blockingRead blockingWriteFully", Entry, Talks, &[This]),
        ],
        "java/net/DatagramSocket" => hooks![must("send", Exit, SendsPacket, THIS_AND_FIRST)],
        "sun/nio/ch/DatagramChannelImpl" => hooks![
            must("bind bindInternal", Exit, Listens, BOUND),
            must("implCloseSelectableChannel", Entry, StopsListening, &[This]),
            must("connect", Entry, Connects, THIS_AND_FIRST),
            must("read write", Entry, Talks, &[This]),
            must("send(Ljava/nio/ByteBuffer;", Entry, SendsPacket, &[This, Parameter(2)]),
            may("blockingSend(Ljava/net/DatagramPacket;", Exit, SendsPacket, THIS_AND_FIRST),
        ],
        "java/net/AbstractPlainSocketImpl" | "sun/nio/ch/NioSocketImpl" => {
            hooks![must("listen", Exit, Listens, &[This]), must("close", Entry, StopsListening, &[This])]
        }
        "java/net/AbstractPlainDatagramSocketImpl" => {
            hooks![must("bind", Exit, Listens, &[This]), must("close", Entry, StopsListening, &[This])]
        }
        "sun/nio/ch/ServerSocketChannelImpl" | "sun/nio/ch/AsynchronousServerSocketChannelImpl" => hooks![
            must("bind", Exit, Listens, BOUND),
            must("close implCloseSelectableChannel", Entry, StopsListening, &[This]),
        ],
        // Netty's native transports go past the JDK, and many libraries carry a copy of them in another package.
        _ if class.contains("netty/channel/") => match class.rsplit_once('/')?.1 {
            "AbstractEpollChannel" | "AbstractKQueueChannel" => hooks![
                must("doBind", Exit, Listens, &[This, Field("local")]),
                must("doClose", Entry, StopsListening, &[This]),
                must("doConnect(Ljava/net/SocketAddress;", Entry, Connects, THIS_AND_FIRST),
                must("doBeginRead", Entry, Talks, &[This]),
            ],
            "AbstractEpollStreamChannel" | "AbstractKQueueStreamChannel" => {
                hooks![must("doWrite", Entry, Talks, &[This])]
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn surroundings(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        "java/lang/ApplicationShutdownHooks" => hooks![may("runHooks", Entry, ShutsDown, &[])],
        "java/lang/ProcessImpl" => hooks![must("start([Ljava/lang/String;", Entry, Starts, FIRST)],
        // On Windows the first is the map of all variables too, and elsewhere the second.
        "java/lang/ProcessEnvironment" | "java/lang/ProcessEnvironment$StringEnvironment" => hooks![
            must("getenv(Ljava/lang/String; get containsKey", Entry, ReadsVariable, FIRST),
            may("entrySet keySet values", Entry, ListsVariables, &[]),
        ],
        _ => return None,
    })
}

fn native_code(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        "jdk/internal/foreign/abi/AbstractLinker" => hooks![must("downcallHandle", Entry, LinksFunction, &[])],
        "com/sun/jna/NativeLibrary" => hooks![must("getFunction", Entry, LinksFunction, &[])],
        "org/sqlite/core/NativeDB" => hooks![
            must("_open(Ljava/lang/String;", Entry, OpensDatabase, FIRST),
            must("prepare(Ljava/lang/String; _exec(Ljava/lang/String;", Entry, RunsSql, FIRST),
        ],
        _ => return None,
    })
}

fn contexts(class: &str) -> Option<&'static [Hook]> {
    Some(match class {
        "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate" => hooks![
            must("loadContext", Exit, UsesContext, &[Returned]),
            may("loadContextInternal", Exit, UsesContext, &[Returned]),
        ],
        "io/quarkus/test/junit/QuarkusTestExtension" => hooks![must("ensureStarted", Exit, UsesContext, &[Returned])],
        _ => return None,
    })
}
