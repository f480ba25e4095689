package dev.firsthand.sequences;

import java.util.ArrayList;
import java.util.List;

/**
 * What the classes that {@code src/record/hooks.rs} has changed call. Each entry gives a token,
 * which is null for a call that is not recorded, and each exit hands it back. Nothing here throws.
 */
public final class CallRecorder {
  private static final String SUBJECT = System.getProperty("firsthand.subject");
  private static final ThreadLocal<ThreadState> THREAD_STATE =
      ThreadLocal.withInitial(ThreadState::new);

  /** Known from its first instance on. */
  private static volatile Class<?> subject;

  private CallRecorder() {}

  /** What one thread is in the middle of. */
  private static final class ThreadState {
    /** The subject's instances with a call or a constructor under way. */
    final List<Object> busy = new ArrayList<>();

    /** While Firsthand itself calls an observer. */
    boolean isObserving;

    /** A construction that has called {@code super} or {@code this}, and what it has called. */
    Invocation chained;

    String chainedTo;
    int instancesCreated;
  }

  private static final class Invocation {
    final ThreadState thread;
    final String member;

    /** Null if a test cannot make this call. */
    Object call;

    Recipes recipes;
    Object object;
    Long before;
    int instancesCreated;

    /** How many constructors of a chain hold it. */
    int holders = 1;

    Invocation(ThreadState thread, String member) {
      this.thread = thread;
      this.member = member;
    }
  }

  public static Object enter(Object object, String member, Object[] arguments) {
    try {
      if (!isSubject(object)) {
        return null;
      }
      ThreadState thread = THREAD_STATE.get();
      if (thread.chained != null && !isUnderWay(thread.chained)) {
        thread.chained = null;
        CallLog.countLost();
      }
      if (thread.isObserving || thread.chained != null || indexOf(thread.busy, object) >= 0) {
        return null;
      }
      if (!CallLog.admitsCall()) {
        return null;
      }
      Invocation invocation = open(thread, member, object, arguments);
      invocation.before = stateOf(object);
      invocation.object = object;
      thread.busy.add(object);
      return invocation;
    } catch (Throwable e) {
      return CallLog.countLost();
    }
  }

  /** A constructor or a static method. The arguments are null if a test cannot call it. */
  public static Object enterCreator(String member, Object[] arguments) {
    try {
      ThreadState thread = THREAD_STATE.get();
      Invocation chained = thread.chained;
      thread.chained = null;
      if (chained != null && member.equals(thread.chainedTo)) {
        chained.holders++;
        return chained;
      }
      return thread.isObserving ? null : open(thread, member, null, arguments);
    } catch (Throwable e) {
      return CallLog.countLost();
    }
  }

  public static void beforeChaining(Object token, String constructor) {
    if (token != null) {
      ((Invocation) token).thread.chained = (Invocation) token;
      ((Invocation) token).thread.chainedTo = constructor;
    }
  }

  /** The call of {@code super} or {@code this} has returned. */
  public static void afterChaining(Object token, Object object) {
    Invocation invocation = (Invocation) token;
    if (invocation != null && invocation.object == null) {
      invocation.thread.chained = null;
      invocation.object = object;
      if (!invocation.member.startsWith(object.getClass().getName() + " ")) {
        invocation.call = null;
      }
      if (isSubject(object)) {
        invocation.thread.instancesCreated++;
        invocation.thread.busy.add(object);
      }
    }
  }

  public static void returned(Object result, Object token) {
    Invocation invocation = (Invocation) token;
    if (invocation == null || --invocation.holders != 0 || !release(invocation)) {
      return;
    }
    try {
      if (invocation.before != null) {
        Object outcome =
            invocation.member.endsWith(")V") ? Digests.VOID : Digests.returned(result, null);
        CallLog.step(invocation.before, invocation.call, outcome, stateOf(invocation.object));
        return;
      }
      Object made = invocation.object != null ? invocation.object : result;
      if (made != null && !isSubject(made)) {
        invocation.recipes.remember(made, invocation.call);
      } else if (made != null
          && invocation.instancesCreated != invocation.thread.instancesCreated
          && CallLog.admitsCall()) {
        CallLog.step(null, invocation.call, Digests.VOID, stateOf(made));
      }
    } catch (Throwable e) {
      CallLog.countLost();
    }
  }

  public static void threw(Throwable thrown, Object token) {
    Invocation invocation = (Invocation) token;
    if (invocation == null || invocation.holders <= 0) {
      return;
    }
    // No constructor can catch what the next one of its chain throws.
    invocation.holders = 0;
    try {
      if (!release(invocation)) {
        return;
      }
      if (invocation.before != null) {
        CallLog.step(
            invocation.before, invocation.call, Digests.threw(thrown), stateOf(invocation.object));
      } else if (makesSubject(invocation.member) && CallLog.admitsCall()) {
        CallLog.step(null, invocation.call, Digests.threw(thrown), null);
      }
    } catch (Throwable e) {
      CallLog.countLost();
    }
  }

  private static Invocation open(
      ThreadState thread, String member, Object receiver, Object[] arguments) {
    Invocation invocation = new Invocation(thread, member);
    invocation.instancesCreated = thread.instancesCreated;
    if (arguments != null) {
      invocation.recipes = new Recipes(subject, CallRecorder::stateOf);
      invocation.call = invocation.recipes.call(member, receiver, arguments);
    }
    return invocation;
  }

  /** No handler may cover a call of {@code super}, so we do not hear if a library's throws. */
  private static boolean isUnderWay(Invocation construction) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (construction.member.startsWith(
          frame.getClassName() + " " + frame.getMethodName() + " ")) {
        return true;
      }
    }
    return false;
  }

  /** Says whether the call is worth noting. */
  private static boolean release(Invocation invocation) {
    int index = indexOf(invocation.thread.busy, invocation.object);
    if (index >= 0) {
      invocation.thread.busy.remove(index);
    }
    return invocation.call != null;
  }

  private static long stateOf(Object object) {
    ThreadState thread = THREAD_STATE.get();
    thread.isObserving = true;
    try {
      return CallLog.state(object);
    } finally {
      thread.isObserving = false;
    }
  }

  private static boolean isSubject(Object object) {
    if (subject == null && object.getClass().getName().equals(SUBJECT)) {
      subject = object.getClass();
    }
    return object.getClass() == subject;
  }

  private static boolean makesSubject(String member) {
    return member.startsWith(SUBJECT + " <init> ")
        || (member.startsWith(SUBJECT + " ")
            && member.endsWith(")L" + SUBJECT.replace('.', '/') + ";"));
  }

  private static int indexOf(List<Object> objects, Object object) {
    int index = objects.size() - 1;
    while (index >= 0 && objects.get(index) != object) {
      index--;
    }
    return index;
  }
}
