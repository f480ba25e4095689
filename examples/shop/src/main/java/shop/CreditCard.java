package shop;

/** A card that may be charged up to a limit. */
public class CreditCard extends Payment {
  private final long limit;

  public CreditCard(long limit) {
    this.limit = limit;
  }

  @Override
  public void charge(long amount) {
    if (charged + amount > limit) {
      throw new IllegalStateException("over the limit");
    }
    charged += amount;
  }

  @Override
  public void refund(long amount) {
    if (amount > charged) {
      throw new IllegalArgumentException("more than was charged");
    }
    charged -= amount;
  }
}
