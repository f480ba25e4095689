//! The addresses that tests talk to, and at which nothing in their own JVM listens.

use std::net::IpAddr;

use firsthand_rundata::Dependency;
use jni::{jni_sig, jni_str};

use super::readers::Reader;
use super::state::{Endpoint, Footprint};
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::{Env, JObject};

#[derive(Debug, PartialEq, Eq)]
struct Address {
    /// `host:port`, or a path.
    shown: String,
    port: Option<u16>,
    is_surely_local: bool,
}

impl Footprint {
    /// A socket without an `address` is a `SocketImpl` or a `DatagramSocketImpl`.
    pub(super) fn listens(&self, env: &mut Env, socket: &JObject, address: Option<&JObject>) -> Option<Slot> {
        let address = match address {
            Some(address) => env.call_string(address, jni_str!("toString"))?,
            None => format!(":{}", env.call_int(socket, jni_str!("getLocalPort"))?),
        };
        let endpoint = Address::parse(&address).endpoint(env, socket);
        lock(&self.listeners).insert(env.identity_hash(socket), endpoint);
        None
    }

    /// Its port may go to a container next.
    pub(super) fn stops_listening(&self, env: &Env, socket: &JObject) -> Option<Slot> {
        lock(&self.listeners).remove(&env.identity_hash(socket));
        None
    }

    /// The socket keeps its dependency, for the later tests that get it from a pool.
    pub(super) fn connects(&self, env: &mut Env, socket: &JObject, address: &JObject) -> Option<Slot> {
        let slot = self.reaches(env, socket, address)?;
        Self::attach(env, socket, slot.number());
        Some(slot)
    }

    /// `destination` is an address, or a `DatagramPacket` that has one.
    pub(super) fn sends_packet(&self, env: &mut Env, socket: &JObject, destination: &JObject) -> Option<Slot> {
        if env.class_name_of(destination)? != "java/net/DatagramPacket" {
            return self.reaches(env, socket, destination);
        }
        let address =
            env.call_object(destination, jni_str!("getSocketAddress"), jni_sig!("()Ljava/net/SocketAddress;"))?;
        self.reaches(env, socket, &address)
    }

    fn reaches(&self, env: &mut Env, socket: &JObject, destination: &JObject) -> Option<Slot> {
        let address = Address::parse(&env.call_string(destination, jni_str!("toString"))?);
        let endpoint = address.endpoint(env, socket);
        let has_own_port = lock(&self.listeners).values().any(|own| *own == endpoint);
        let is_own = has_own_port && (address.is_surely_local || env.is_local_address(destination) == Some(true));
        if is_own || Reader::current(env, &self.calls) == Reader::Tool {
            return None;
        }
        self.run_file.dependency(Dependency::Socket(self.inputs.secrets().mask(&address.shown)))
    }
}

impl Address {
    /// From `SocketAddress.toString`, which looks up no name: `host/ip:port` with either of the first two, or a path.
    fn parse(text: &str) -> Self {
        let Some((machine, Ok(port))) = text.rsplit_once(':').map(|(machine, port)| (machine, port.parse())) else {
            return Self { shown: text.to_owned(), port: None, is_surely_local: true };
        };
        let (host, ip) = machine.split_once('/').unwrap_or((machine, ""));
        let parsed = ip.trim_matches(['[', ']']).parse::<IpAddr>();
        Self {
            shown: format!("{}:{port}", if host.is_empty() { ip } else { host }),
            port: Some(port),
            is_surely_local: parsed.is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified()),
        }
    }

    fn endpoint(&self, env: &mut Env, socket: &JObject) -> Endpoint {
        let is_datagram =
            env.class_name_of(socket).is_some_and(|name| name.contains("Datagram") || name.contains("Multicast"));
        match self.port {
            Some(port) if is_datagram => Endpoint::Udp(port),
            Some(port) => Endpoint::Tcp(port),
            None => Endpoint::Unix(self.shown.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_each_jdk_writes_them() {
        for (text, shown, port, is_surely_local) in [
            ("localhost/127.0.0.1:80", "localhost:80", Some(80), true),
            ("/0:0:0:0:0:0:0:1:80", "0:0:0:0:0:0:0:1:80", Some(80), true),
            ("/[0:0:0:0:0:0:0:0]:80", "[0:0:0:0:0:0:0:0]:80", Some(80), true),
            ("db.example/192.0.2.1:5432", "db.example:5432", Some(5432), false),
            ("db.example/<unresolved>:5432", "db.example:5432", Some(5432), false),
            ("db.example:5432", "db.example:5432", Some(5432), false),
            ("/run/db.sock", "/run/db.sock", None, true),
        ] {
            assert_eq!(Address::parse(text), Address { shown: shown.to_owned(), port, is_surely_local });
        }
    }
}
