package loans;

import fines.Tariff;

/** A book that is out until a day of the year. */
public class Loan {
  private final Tariff tariff;
  private int due;

  public Loan(int due, Tariff tariff) {
    this.due = due;
    this.tariff = tariff;
  }

  public void renew(int today) {
    if (today > due) {
      throw new IllegalStateException("overdue");
    }
    due += 14;
  }

  public int fineOn(int today) {
    return tariff.fineFor(today - due);
  }
}
