package fines;

/** What a late book costs, in cents. */
public class Tariff {
  private static final int MOST = 10_00;

  private final int perDay;

  public Tariff(int perDay) {
    this.perDay = perDay;
  }

  public int fineFor(int daysLate) {
    if (daysLate <= 0) {
      return 0;
    }
    return Math.min(daysLate * perDay, MOST);
  }

  public int daysUntilCapped() {
    return (MOST + perDay - 1) / perDay;
  }
}
