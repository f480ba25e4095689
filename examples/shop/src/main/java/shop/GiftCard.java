package shop;

/** A prepaid card, which is closed once it is empty. */
public class GiftCard extends Payment {
  private long balance;
  private boolean closed;

  public GiftCard(long balance) {
    this.balance = balance;
  }

  @Override
  public void charge(long amount) {
    if (closed || amount > balance) {
      throw new IllegalStateException("not enough on the card");
    }
    balance -= amount;
    charged += amount;
    closed = balance == 0;
  }

  @Override
  public void refund(long amount) {
    if (amount <= 0 || amount > charged) {
      throw new IllegalArgumentException("not part of what was charged");
    }
    if (closed) {
      closed = false;
    }
    balance += amount;
    charged -= amount;
  }

  public long balance() {
    return balance;
  }
}
