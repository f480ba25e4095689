package dev.firsthand.worker;

import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads what Firsthand sends on standard input: lists of texts, each after its length. */
final class Requests {
  private final DataInputStream in =
      new DataInputStream(new java.io.BufferedInputStream(new FileInputStream(FileDescriptor.in)));

  /** The next list, or null once Firsthand has gone. */
  List<String> next() {
    try {
      List<String> texts = new ArrayList<>();
      for (int count = in.readInt(); count > 0; count--) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        texts.add(new String(bytes, StandardCharsets.UTF_8));
      }
      return texts;
    } catch (IOException e) {
      return null;
    }
  }
}
