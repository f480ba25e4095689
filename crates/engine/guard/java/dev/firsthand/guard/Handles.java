package dev.firsthand.guard;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.WeakReference;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The files, sockets and processes that are still open. A test that takes a connection from a pool
 * uses the database as much as the test that filled the pool.
 */
final class Handles {
  private static final Queue<Handle> ALL = new ConcurrentLinkedQueue<>();

  private Handles() {}

  /** The {@code path} is that of a file that is written. It or the access may be null. */
  static void add(Object resource, String path, Access access) {
    ALL.add(new Handle(resource, path, access));
  }

  static List<Access> open() {
    List<Access> accesses = new ArrayList<>();
    for (Handle handle : stillOpen()) {
      if (handle.access != null) {
        accesses.add(handle.access);
      }
    }
    return accesses;
  }

  static List<String> openFiles() {
    List<String> paths = new ArrayList<>();
    for (Handle handle : stillOpen()) {
      if (handle.path != null) {
        paths.add(handle.path);
      }
    }
    return paths;
  }

  private static Queue<Handle> stillOpen() {
    for (Iterator<Handle> handles = ALL.iterator(); handles.hasNext(); ) {
      if (!isOpen(handles.next().resource.get())) {
        handles.remove();
      }
    }
    return ALL;
  }

  private static boolean isOpen(Object resource) {
    try {
      if (resource instanceof Channel) {
        return ((Channel) resource).isOpen();
      } else if (resource instanceof FileOutputStream) {
        return ((FileOutputStream) resource).getFD().valid();
      } else if (resource instanceof RandomAccessFile) {
        return ((RandomAccessFile) resource).getFD().valid();
      } else if (resource instanceof Socket) {
        return !((Socket) resource).isClosed();
      } else if (resource instanceof ServerSocket) {
        return !((ServerSocket) resource).isClosed();
      } else if (resource instanceof DatagramSocket) {
        return !((DatagramSocket) resource).isClosed();
      }
      return resource instanceof Process && ((Process) resource).isAlive();
    } catch (IOException e) {
      return false;
    }
  }

  private static final class Handle {
    final WeakReference<Object> resource;
    final String path;
    final Access access;

    Handle(Object resource, String path, Access access) {
      this.resource = new WeakReference<>(resource);
      this.path = path;
      this.access = access;
    }
  }
}
