package shop;

/** A promotion. */
public interface Discount {
  /** What the customer saves, in cents. */
  long savingOn(Cart cart);
}
