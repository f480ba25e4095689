package dev.firsthand.maven;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Lets a goal follow the rest of its module's build.
 *
 * <p>Setting the {@code argLine} property would be simpler, but a POM with a literal {@code
 * <argLine>} never reads it. The build's listener is told of each execution just before Maven
 * applies its configuration, and needs no extension, so this works from the command line too.
 */
final class BuildEvents implements InvocationHandler {
  private final ExecutionListener next;
  private final Map<String, Consumer<ExecutionEvent>> subscribers = new ConcurrentHashMap<>();

  private BuildEvents(ExecutionListener next) {
    this.next = next == null ? new AbstractExecutionListener() : next;
  }

  /** A module's first subscriber stays; a forked lifecycle may bring a second. */
  static void subscribe(
      MavenSession session, MavenProject module, Consumer<ExecutionEvent> subscriber) {
    MavenExecutionRequest request = session.getRequest();
    synchronized (request) {
      ExecutionListener listener = request.getExecutionListener();
      if (listener == null
          || !Proxy.isProxyClass(listener.getClass())
          || !(Proxy.getInvocationHandler(listener) instanceof BuildEvents)) {
        listener =
            (ExecutionListener)
                Proxy.newProxyInstance(
                    BuildEvents.class.getClassLoader(),
                    new Class<?>[] {ExecutionListener.class},
                    new BuildEvents(listener));
        request.setExecutionListener(listener);
      }
      BuildEvents events = (BuildEvents) Proxy.getInvocationHandler(listener);
      events.subscribers.putIfAbsent(module.getId(), subscriber);
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Object result;
    try {
      result = method.invoke(next, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (method.getDeclaringClass() == ExecutionListener.class) {
      ExecutionEvent event = (ExecutionEvent) arguments[0];
      MavenProject module = event.getProject();
      if (module != null) {
        subscribers.getOrDefault(module.getId(), ignored -> {}).accept(event);
      }
    }
    return result;
  }
}
