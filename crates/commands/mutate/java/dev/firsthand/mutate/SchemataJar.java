package dev.firsthand.mutate;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The project's classes with all mutants in them. The jar also leads the JVM's class path. */
final class SchemataJar {
  private final ZipFile jar;
  private final Set<String> withInitialiser;
  private final Map<String, Optional<Entry>> entries = new ConcurrentHashMap<>();
  private final Map<String, Optional<Entry>> frameworkEntries = new ConcurrentHashMap<>();
  private final Map<String, ProtectionDomain> domains = new ConcurrentHashMap<>();

  SchemataJar(String path, List<String> withInitialiser) throws IOException {
    jar = new ZipFile(path);
    this.withInitialiser = new HashSet<>(withInitialiser);
  }

  boolean hasInitialiser(String name) {
    return withInitialiser.contains(name);
  }

  /** Null for a class that is not the project's. */
  Entry find(String name) {
    Optional<Entry> entry = entries.get(name);
    if (entry == null) {
      entry = read(name.replace('.', '/') + ".class");
      entries.put(name, entry);
    }
    return entry.orElse(null);
  }

  /**
   * Null unless the class is Kotest's. Kotest finds specs and their configuration by name through
   * its own class loader, so only a copy of it inside an isolated loader runs that loader's
   * classes.
   */
  Entry findInFramework(String name) {
    if (!name.startsWith("io.kotest.")) {
      return null;
    }
    return frameworkEntries.computeIfAbsent(name, SchemataJar::readFromLibrary).orElse(null);
  }

  private static Optional<Entry> readFromLibrary(String name) {
    try (InputStream in =
        ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
      }
      return Optional.of(new Entry(bytes.toByteArray(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<Entry> read(String file) {
    ZipEntry entry = jar.getEntry(file);
    if (entry == null) {
      return Optional.empty();
    }
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      byte[] bytes = new byte[(int) entry.getSize()];
      in.readFully(bytes);
      return Optional.of(new Entry(bytes, domainOf(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tests find their files through the place of a class, so it has to be the original's. */
  @SuppressWarnings({"deprecation", "removal"})
  private ProtectionDomain domainOf(String file) throws IOException {
    List<URL> copies = Collections.list(ClassLoader.getSystemResources(file));
    String url = copies.get(Math.min(1, copies.size() - 1)).toString();
    int end = url.length();
    for (int depth = file.split("/").length; depth > 0; depth--) {
      end = url.lastIndexOf('/', end - 1);
    }
    String root = url.startsWith("jar:") ? url.substring(4, end - 1) : url.substring(0, end + 1);
    if (!domains.containsKey(root)) {
      URI place = URI.create(root);
      // As from any class path, code under a security manager may read the files beside it.
      Permissions permissions = new Permissions();
      String files = new File(place).getPath() + (root.endsWith("/") ? File.separator + "-" : "");
      permissions.add(new java.io.FilePermission(files, "read"));
      permissions.add(new RuntimePermission("exitVM"));
      CodeSource source = new CodeSource(place.toURL(), (Certificate[]) null);
      ClassLoader loader = ClassLoader.getSystemClassLoader();
      domains.put(root, new ProtectionDomain(source, permissions, loader, null));
    }
    return domains.get(root);
  }

  static final class Entry {
    final byte[] bytes;
    final ProtectionDomain domain;

    Entry(byte[] bytes, ProtectionDomain domain) {
      this.bytes = bytes;
      this.domain = domain;
    }
  }
}
