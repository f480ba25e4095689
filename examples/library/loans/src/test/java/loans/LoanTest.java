package loans;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import fines.Tariff;
import org.junit.jupiter.api.Test;

class LoanTest {
  private final Tariff tariff = new Tariff(50);
  private final Loan loan = new Loan(20, tariff);

  @Test
  void renewingPutsOffTheFine() {
    loan.renew(20);
    assertEquals(0, loan.fineOn(34));
    assertThrows(IllegalStateException.class, () -> loan.renew(35));
  }

  @Test
  void theFineStopsGrowing() {
    assertEquals(10_00, loan.fineOn(21 + tariff.daysUntilCapped()));
  }
}
