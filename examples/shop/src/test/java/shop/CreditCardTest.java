package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class CreditCardTest {
  private final Payment card = new CreditCard(100_00);

  @Test
  void refusesAChargeOverTheLimit() {
    card.charge(60_00);
    assertThrows(IllegalStateException.class, () -> card.charge(60_00));
  }

  @Test
  void refundsPartOfACharge() {
    card.charge(60_00);
    card.refund(10_00);
    assertEquals(50_00, card.charged());
    assertThrows(IllegalArgumentException.class, () -> card.refund(60_00));
  }
}
