package dev.firsthand.worker;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Keeps javac warm. */
public final class Compiler implements Service {
  private static final Source START = new Source("Start", "class Start {}");

  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files;
  private final List<String> options;
  private Symbols described;

  /** Why javac last failed. */
  private Object failure;

  public Compiler(Message setup) throws IOException {
    Charset encoding = Charset.forName(setup.text("encoding"));
    files = javac.getStandardFileManager(null, Locale.ROOT, encoding);
    List<File> classPath = new ArrayList<>();
    for (String entry : setup.texts("class_path")) {
      classPath.add(new File(entry));
    }
    files.setLocation(StandardLocation.CLASS_PATH, classPath);
    files.setLocation(StandardLocation.SOURCE_PATH, Collections.<File>emptyList());
    options = new ArrayList<>(setup.texts("options"));
    // Go on past errors, in the words of Java 8 and of later versions.
    options.addAll(Arrays.asList("-XDshouldStopPolicyIfError=FLOW", "-XDshould-stop.ifError=FLOW"));
    options.addAll(Arrays.asList("-Xmaxerrs", "1000000", "-nowarn", "-proc:none", "-g"));
  }

  @Override
  public Object serve(Message request) throws IOException {
    switch (request.text("job")) {
      case "describe":
        return describe(request.text("class"));
      case "parse":
        return parse(request.texts("files"));
      case "compile":
        return compile(new File(request.text("output")), request.table("sources"));
      default:
        throw new IllegalArgumentException(request.text("job"));
    }
  }

  private Object describe(String binaryName) throws IOException {
    if (described == null) {
      // A task knows no classes until it has been through a source.
      JavacTask task = task(Collections.singleton(START), null);
      task.analyze();
      described = new Symbols(task);
    }
    return described.describe(binaryName);
  }

  private Object parse(List<String> paths) throws IOException {
    JavacTask task =
        task(files.getJavaFileObjectsFromStrings(paths), new DiagnosticCollector<JavaFileObject>());
    Iterable<? extends CompilationUnitTree> trees = task.parse();
    task.analyze();
    Symbols symbols = new Symbols(task);
    List<Object> units = new ArrayList<>();
    for (CompilationUnitTree tree : trees) {
      units.add(new TreeWriter(Trees.instance(task), symbols, tree).write());
    }
    return Json.object("units", units, "symbols", symbols.symbols(), "types", symbols.typeNames());
  }

  /** Writes the classes of all sources without errors, and tells the errors of the others. */
  private Object compile(File output, Map<String, String> textByName) throws IOException {
    files.setLocation(StandardLocation.CLASS_OUTPUT, Collections.singleton(output));
    Map<String, Source> sources = new TreeMap<>();
    textByName.forEach((name, text) -> sources.put(name, new Source(name, text)));
    Map<String, String> errors = new TreeMap<>();
    while (!sources.isEmpty()) {
      Map<String, String> found = errorsOf(sources.values(), output);
      if (found == null) {
        found = new TreeMap<>();
        for (Source source : sources.values()) {
          if (errorsOf(Collections.singleton(source), output) == null) {
            found.put(source.getName(), "javac itself fails on it");
          }
        }
        if (found.isEmpty() || errorsOf(Collections.singleton(START), output) == null) {
          throw new IllegalStateException("javac failed: " + failure);
        }
      }
      if (!sources.keySet().removeAll(found.keySet())) {
        return errors;
      }
      errors.putAll(found);
    }
    empty(output);
    return errors;
  }

  /** The first error of each source; null if javac fails and blames none of them. */
  private Map<String, String> errorsOf(Collection<Source> sources, File output) throws IOException {
    // An earlier round has written the classes that came before its first error.
    empty(output);
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    JavacTask task = task(sources, found);
    Map<String, String> errors = new TreeMap<>();
    try {
      if (task.call()) {
        return errors;
      }
      failure = found.getDiagnostics();
    } catch (RuntimeException | StackOverflowError e) {
      failure = e;
    }
    for (Diagnostic<? extends JavaFileObject> diagnostic : found.getDiagnostics()) {
      JavaFileObject file = diagnostic.getSource();
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR && file instanceof Source) {
        errors.putIfAbsent(file.getName(), diagnostic.getMessage(Locale.ROOT));
      }
    }
    return errors.isEmpty() ? null : errors;
  }

  private static void empty(File folder) throws IOException {
    for (File file : folder.listFiles()) {
      if (file.isDirectory()) {
        empty(file);
      }
      Files.delete(file.toPath());
    }
  }

  private JavacTask task(
      Iterable<? extends JavaFileObject> sources, DiagnosticCollector<JavaFileObject> found) {
    return (JavacTask) javac.getTask(new StringWriter(), files, found, options, null, sources);
  }

  private static final class Source extends SimpleJavaFileObject {
    private final String binaryName;
    private final String text;

    Source(String binaryName, String text) {
      super(URI.create("memory:/Source.java"), Kind.SOURCE);
      this.binaryName = binaryName;
      this.text = text;
    }

    @Override
    public String getName() {
      return binaryName;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && ("." + binaryName).endsWith("." + simpleName);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreErrors) {
      return text;
    }
  }
}
