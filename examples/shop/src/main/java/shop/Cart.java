package shop;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a customer is about to buy. */
public class Cart {
  private static final int MOST_OF_ONE_ITEM = 99;

  private final Map<Item, Integer> quantities = new LinkedHashMap<>();

  public void add(Item item) {
    add(item, 1);
  }

  public void add(Item item, int quantity) {
    if (quantity <= 0) {
      throw new IllegalArgumentException("quantity must be positive: " + quantity);
    }
    int total = quantities.getOrDefault(item, 0) + quantity;
    if (total > MOST_OF_ONE_ITEM) {
      throw new IllegalStateException("too many of " + item.name());
    }
    quantities.put(item, total);
  }

  public Map<Item, Integer> quantities() {
    return Collections.unmodifiableMap(quantities);
  }

  public long subtotal() {
    long sum = 0;
    for (Map.Entry<Item, Integer> line : quantities.entrySet()) {
      sum += line.getKey().price() * line.getValue();
    }
    return sum;
  }

  int grams() {
    int sum = 0;
    for (Map.Entry<Item, Integer> line : quantities.entrySet()) {
      sum += line.getKey().grams() * line.getValue();
    }
    return sum;
  }
}
