package shop;

/** Delivery on the next day. */
public class ExpressShipping extends Shipping {
  @Override
  public long quote(Cart cart) {
    if (cart.grams() > 20_000) {
      throw new IllegalArgumentException("too heavy for the courier");
    }
    return super.quote(cart) + 7_00;
  }
}
