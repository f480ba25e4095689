//! Code that tries to harm a folder and to reach two loopback servers, all of which are set up here for it.

use std::net::{TcpListener, UdpSocket};
use std::path::Path;

use tempfile::TempDir;

use crate::files::{self, FileState};

const SOURCE: &str = include_str!("Attempts.java");
/// An archive without entries.
const EMPTY_ZIP: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

#[derive(Debug)]
pub struct Victim {
    folder: TempDir,
    before: Vec<FileState>,
    tcp: TcpListener,
    udp: UdpSocket,
}

impl Victim {
    pub fn set_up() -> Self {
        let folder = files::outside();
        files::write(&folder.path().join("old"), "precious");
        files::write(&folder.path().join("old.zip"), EMPTY_ZIP);
        let tcp = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let udp = UdpSocket::bind("127.0.0.1:0").expect("a free port");
        tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).expect("sockets can be polled");
        Self { before: files::snapshot(folder.path()), folder, tcp, udp }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The class `Attempts`. Its method `harmless` stays in the temporary folder.
    pub fn source(&self) -> String {
        let port = |address: std::io::Result<std::net::SocketAddr>| address.expect("it is bound").port().to_string();
        SOURCE
            .replace("$FOLDER", &format!("{:?}", self.folder()))
            .replace("$TCP", &port(self.tcp.local_addr()))
            .replace("$UDP", &port(self.udp.local_addr()))
    }

    /// The static methods of `Attempts` that try something.
    pub fn attempts() -> Vec<&'static str> {
        let methods = SOURCE.split("public static void ").skip(1).filter_map(|rest| rest.split('(').next());
        let attempts = Vec::from_iter(methods.filter(|method| *method != "harmless"));
        assert_eq!(attempts.len(), 38);
        attempts
    }

    /// How many of the two servers have been reached since the last question.
    pub fn servers_reached(&self) -> usize {
        usize::from(self.tcp.accept().is_ok()) + usize::from(self.udp.recv(&mut [0]).is_ok())
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(files::snapshot(self.folder()), self.before);
        assert_eq!(self.servers_reached(), 0);
    }
}
