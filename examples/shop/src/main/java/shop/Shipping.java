package shop;

/** Delivery by ordinary post. */
public class Shipping {
  private static final long FREE_FROM = 50_00;

  public long quote(Cart cart) {
    if (cart.subtotal() >= FREE_FROM) {
      return 0;
    }
    return cart.grams() > 2_000 ? 8_90 : 4_90;
  }
}
