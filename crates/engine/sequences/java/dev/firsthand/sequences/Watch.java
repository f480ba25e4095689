package dev.firsthand.sequences;

import java.util.ArrayList;
import java.util.List;

/**
 * What the classes that {@code src/watch/rewrite.rs} has changed call. Each entry gives a ticket,
 * which is null for a call that is not watched, and each exit hands it back. Nothing here throws.
 */
public final class Watch {
  private static final String SUBJECT = System.getProperty("firsthand.subject");
  private static final ThreadLocal<Strand> STRAND = ThreadLocal.withInitial(Strand::new);

  /** Known from its first instance on. */
  private static volatile Class<?> subject;

  private Watch() {}

  /** What one thread is in the middle of. */
  private static final class Strand {
    /** The subject's instances with a call or a constructor under way. */
    final List<Object> busy = new ArrayList<>();

    /** While Firsthand itself calls an observer. */
    boolean isLooking;

    /** A construction that has called {@code super} or {@code this}, and what it has called. */
    Ticket chained;

    String chainedTo;
    int births;
  }

  private static final class Ticket {
    final Strand strand;
    final String member;

    /** Null if a test cannot make this call. */
    Object call;

    Recipes recipes;
    Object object;
    Long before;
    int births;

    /** How many constructors of a chain hold it. */
    int holders = 1;

    Ticket(Strand strand, String member) {
      this.strand = strand;
      this.member = member;
    }
  }

  public static Object enter(Object object, String member, Object[] arguments) {
    try {
      if (!isSubject(object)) {
        return null;
      }
      Strand strand = STRAND.get();
      if (strand.chained != null && !isUnderWay(strand.chained)) {
        strand.chained = null;
        Journal.lose();
      }
      if (strand.isLooking || strand.chained != null || indexOf(strand.busy, object) >= 0) {
        return null;
      }
      if (!Journal.admitsCall()) {
        return null;
      }
      Ticket ticket = open(strand, member, object, arguments);
      ticket.before = look(object);
      ticket.object = object;
      strand.busy.add(object);
      return ticket;
    } catch (Throwable e) {
      return Journal.lose();
    }
  }

  /** A constructor or a static method. The arguments are null if a test cannot call it. */
  public static Object enterMaker(String member, Object[] arguments) {
    try {
      Strand strand = STRAND.get();
      Ticket chained = strand.chained;
      strand.chained = null;
      if (chained != null && member.equals(strand.chainedTo)) {
        chained.holders++;
        return chained;
      }
      return strand.isLooking ? null : open(strand, member, null, arguments);
    } catch (Throwable e) {
      return Journal.lose();
    }
  }

  public static void chain(Object held, String constructor) {
    if (held != null) {
      ((Ticket) held).strand.chained = (Ticket) held;
      ((Ticket) held).strand.chainedTo = constructor;
    }
  }

  /** The call of {@code super} or {@code this} has returned. */
  public static void born(Object held, Object object) {
    Ticket ticket = (Ticket) held;
    if (ticket != null && ticket.object == null) {
      ticket.strand.chained = null;
      ticket.object = object;
      if (!ticket.member.startsWith(object.getClass().getName() + " ")) {
        ticket.call = null;
      }
      if (isSubject(object)) {
        ticket.strand.births++;
        ticket.strand.busy.add(object);
      }
    }
  }

  public static void returned(Object result, Object held) {
    Ticket ticket = (Ticket) held;
    if (ticket == null || --ticket.holders != 0 || !release(ticket)) {
      return;
    }
    try {
      if (ticket.before != null) {
        Object outcome =
            ticket.member.endsWith(")V") ? Digests.VOID : Digests.returned(result, null);
        Journal.step(ticket.before, ticket.call, outcome, look(ticket.object));
        return;
      }
      Object made = ticket.object != null ? ticket.object : result;
      if (made != null && !isSubject(made)) {
        ticket.recipes.remember(made, ticket.call);
      } else if (made != null && ticket.births != ticket.strand.births && Journal.admitsCall()) {
        Journal.step(null, ticket.call, Digests.VOID, look(made));
      }
    } catch (Throwable e) {
      Journal.lose();
    }
  }

  public static void threw(Throwable thrown, Object held) {
    Ticket ticket = (Ticket) held;
    if (ticket == null || ticket.holders <= 0) {
      return;
    }
    // No constructor can catch what the next one of its chain throws.
    ticket.holders = 0;
    try {
      if (!release(ticket)) {
        return;
      }
      if (ticket.before != null) {
        Journal.step(ticket.before, ticket.call, Digests.threw(thrown), look(ticket.object));
      } else if (makesSubject(ticket.member) && Journal.admitsCall()) {
        Journal.step(null, ticket.call, Digests.threw(thrown), null);
      }
    } catch (Throwable e) {
      Journal.lose();
    }
  }

  private static Ticket open(Strand strand, String member, Object receiver, Object[] arguments) {
    Ticket ticket = new Ticket(strand, member);
    ticket.births = strand.births;
    if (arguments != null) {
      ticket.recipes = new Recipes(subject, Watch::look);
      ticket.call = ticket.recipes.call(member, receiver, arguments);
    }
    return ticket;
  }

  /** No handler may cover a call of {@code super}, so we do not hear if a library's throws. */
  private static boolean isUnderWay(Ticket construction) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (construction.member.startsWith(
          frame.getClassName() + " " + frame.getMethodName() + " ")) {
        return true;
      }
    }
    return false;
  }

  /** Says whether the call is worth noting. */
  private static boolean release(Ticket ticket) {
    int at = indexOf(ticket.strand.busy, ticket.object);
    if (at >= 0) {
      ticket.strand.busy.remove(at);
    }
    return ticket.call != null;
  }

  private static long look(Object object) {
    Strand strand = STRAND.get();
    strand.isLooking = true;
    try {
      return Journal.state(object);
    } finally {
      strand.isLooking = false;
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
    int at = objects.size() - 1;
    while (at >= 0 && objects.get(at) != object) {
      at--;
    }
    return at;
  }
}
