package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ExpressShippingTest {
  private final Shipping shipping = new ExpressShipping();
  private final Cart cart = new Cart();

  @Test
  void costsMoreThanThePost() {
    cart.add(new Item("tea", 3_50, 100));
    assertEquals(11_90, shipping.quote(cart));
  }

  @Test
  void refusesAHeavyCart() {
    cart.add(new Item("anvil", 120_00, 50_000));
    assertThrows(IllegalArgumentException.class, () -> shipping.quote(cart));
  }
}
