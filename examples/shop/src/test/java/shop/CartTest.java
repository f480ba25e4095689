package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CartTest {
  private final Item tea = new Item("tea", 3_50, 100);
  private final Cart cart = new Cart();

  @Test
  void startsEmpty() {
    assertEquals(0, cart.subtotal());
  }

  @Test
  void countsAnItemThatIsAddedTwice() {
    cart.add(tea);
    cart.add(tea);
    assertEquals(2, cart.quantities().get(tea));
    assertEquals(7_00, cart.subtotal());
  }
}
