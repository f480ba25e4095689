package dev.firsthand.guard;

import dev.firsthand.guard.Access.Kind;
import dev.firsthand.guard.Policy.Mode;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides on each use of the network. A port that the system chose for this JVM is its own. */
final class NetworkRules {
  private static final String WHAT = "use the network";
  private static final int MAX_UNASKED = 256;

  private final Places places;
  private final FileRules files;
  private final Set<Integer> ownPorts = new HashSet<>();

  /** Those that it has asked for by their number. */
  private final Set<Integer> chosenPorts = ConcurrentHashMap.newKeySet();

  /** Sockets that were bound to any free port, and have not been asked for it yet. */
  private final List<Object> unasked = new ArrayList<>();

  NetworkRules(Places places, FileRules files) {
    this.places = places;
    this.files = files;
  }

  void bind(Object socket, SocketAddress address) {
    refuseIfMadeUp(address);
    if (address != null && !(address instanceof InetSocketAddress)) {
      files.change(Kind.CREATE, address.toString(), false);
      return;
    }
    int port = address == null ? 0 : ((InetSocketAddress) address).getPort();
    if (port == 0) {
      remember(socket);
    } else if (!isOwn(port)) {
      use(new Access(Kind.BIND, "localhost:" + port), socket);
      chosenPorts.add(port);
    }
  }

  void connect(Object socket, SocketAddress address) {
    refuseIfMadeUp(address);
    if (address instanceof InetSocketAddress) {
      InetSocketAddress internet = (InetSocketAddress) address;
      InetAddress host = internet.getAddress();
      boolean isLocal = host != null && isThisMachine(host, internet.getPort());
      if (isLocal && chosenPorts.contains(internet.getPort())) {
        // It reaches its own server, so it needs no more than it did to start that.
        use(new Access(Kind.BIND, "localhost:" + internet.getPort()), socket);
      } else if (!isLocal || !isOwn(internet.getPort())) {
        String name = isLocal ? "localhost" : internet.getHostString();
        use(new Access(Kind.CONNECT, name + ":" + internet.getPort()), socket);
      }
    } else if (address != null && !places.isScratch(places.absolute(address.toString()))) {
      use(new Access(Kind.CONNECT, address.toString()), socket);
    }
  }

  /**
   * A server that listens on all addresses may call itself at any of them, as Tomcat does to stop.
   * At another's port, such an address keeps its name: that server may differ from localhost's.
   */
  private boolean isThisMachine(InetAddress host, int port) {
    if (host.isLoopbackAddress() || host.isAnyLocalAddress()) {
      return true;
    }
    try {
      boolean isOwnPort = chosenPorts.contains(port) || isOwn(port);
      return isOwnPort && NetworkInterface.getByInetAddress(host) != null;
    } catch (SocketException e) {
      return false;
    }
  }

  /** Libraries ask for the machine's own name as they start, as for their logs. */
  void lookUp(Object host) {
    if (Policy.mode() != Mode.MADE_UP) {
      return;
    }
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("getLocalHost")) {
        Noticing.notice(WHAT);
        return;
      }
    }
    refuseIfMadeUp(host);
  }

  private static void refuseIfMadeUp(Object target) {
    if (Policy.mode() == Mode.MADE_UP) {
      throw Policy.refuse(new Refusal(WHAT, target == null ? "" : target.toString(), false));
    }
  }

  private static void use(Access access, Object socket) {
    Policy.require(access);
    Handles.add(socket, null, access);
  }

  private void remember(Object socket) {
    List<Object> oldest = new ArrayList<>();
    synchronized (this) {
      unasked.add(socket);
      if (unasked.size() > MAX_UNASKED) {
        oldest.add(unasked.remove(0));
      }
    }
    askForPorts(oldest);
  }

  private boolean isOwn(int port) {
    List<Object> sockets;
    synchronized (this) {
      sockets = new ArrayList<>(unasked);
    }
    askForPorts(sockets);
    synchronized (this) {
      return ownPorts.contains(port);
    }
  }

  /** Without our lock, since a socket takes its own. */
  private void askForPorts(List<Object> sockets) {
    for (Object socket : sockets) {
      int port = portOf(socket);
      if (port > 0) {
        synchronized (this) {
          ownPorts.add(port);
          unasked.remove(socket);
        }
      }
    }
  }

  /** A server socket still knows it once it is closed, which is how tests find a free port. */
  private static int portOf(Object socket) {
    if (socket instanceof ServerSocket) {
      return ((ServerSocket) socket).getLocalPort();
    } else if (socket instanceof DatagramSocket) {
      return ((DatagramSocket) socket).getLocalPort();
    }
    try {
      if (socket instanceof ServerSocketChannel) {
        return ((ServerSocketChannel) socket).socket().getLocalPort();
      } else if (socket instanceof DatagramChannel) {
        return ((DatagramChannel) socket).socket().getLocalPort();
      }
      SocketAddress address = ((NetworkChannel) socket).getLocalAddress();
      return address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
    } catch (IOException | UnsupportedOperationException e) {
      return 0;
    }
  }
}
