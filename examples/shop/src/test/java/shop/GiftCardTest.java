package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class GiftCardTest {
  private final GiftCard card = new GiftCard(25_00);

  @Test
  void paysFromItsBalance() {
    card.charge(10_00);
    assertEquals(15_00, card.balance());
  }

  @Test
  void isClosedOnceEmpty() {
    card.charge(25_00);
    assertThrows(IllegalStateException.class, () -> card.charge(1));
  }
}
