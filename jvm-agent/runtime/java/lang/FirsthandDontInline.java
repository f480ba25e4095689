package java.lang;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands for HotSpot's {@code DontInline}, whose name the agent puts in its place. */
@Retention(RetentionPolicy.RUNTIME)
@interface FirsthandDontInline {}
