package shop;

/** A share off the whole cart, from a minimum spend. */
public class PercentOff implements Discount {
  private final int percent;
  private final long minimumSpend;

  public PercentOff(int percent, long minimumSpend) {
    this.percent = percent;
    this.minimumSpend = minimumSpend;
  }

  @Override
  public long savingOn(Cart cart) {
    long subtotal = cart.subtotal();
    return subtotal < minimumSpend ? 0 : subtotal * percent / 100;
  }
}
