package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PercentOffTest {
  @ParameterizedTest
  @CsvSource({"1999, 0", "2000, 200", "4550, 455"})
  void appliesFromTheMinimumSpend(long price, long saving) {
    Cart cart = new Cart();
    cart.add(new Item("teapot", price, 900));
    Discount discount = new PercentOff(10, 20_00);
    assertEquals(saving, discount.savingOn(cart));
  }
}
