package dev.firsthand.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.classworlds.realm.ClassRealm;

/** Maven's build cache extension, as far as only the plugin can see or steer it. */
final class BuildCache {
  private static final String ARTIFACT = ":maven-build-cache-extension:";

  private final MavenSession session;

  /** Null without the extension. */
  private String version;

  BuildCache(MavenSession session, PluginDescriptor plugin) {
    this.session = session;
    for (ClassRealm realm : plugin.getClassRealm().getWorld().getRealms()) {
      int at = realm.getId().indexOf(ARTIFACT);
      if (at >= 0) {
        version = realm.getId().substring(at + ARTIFACT.length());
      }
    }
  }

  boolean isPresent() {
    return version != null;
  }

  /**
   * Before 1.2.2, the entry of a module that was not packaged holds no files, and so none of ours.
   */
  void refuseEntriesWithoutRecording() {
    boolean isOld =
        isPresent() && new ComparableVersion(version).compareTo(new ComparableVersion("1.2.2")) < 0;
    if (isOld && !Reactor.reaches(session, "package")) {
      refuseEntries();
    }
  }

  /** For the rest of this build. */
  void refuseEntries() {
    if (isPresent()) {
      session.getSystemProperties().putIfAbsent("maven.build.cache.skipSave", "true");
    }
  }

  /** A copy that a later build finds must be one that the cache has restored for it. */
  void removeCopies() {
    for (MavenProject project : session.getProjects()) {
      Path copy =
          new File(project.getBuild().getDirectory(), "generated-test-sources/firsthand").toPath();
      if (isPresent() && Files.isDirectory(copy)) {
        try (Stream<Path> files = Files.walk(copy)) {
          files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
          copy.resolve("progress.json").toFile().delete();
        }
      }
    }
  }
}
