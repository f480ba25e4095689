package shop;

/** A way to pay. Amounts are in cents. */
public abstract class Payment {
  protected long charged;

  public abstract void charge(long amount);

  public abstract void refund(long amount);

  public long charged() {
    return charged;
  }
}
