package shop;

/** Every third of one item is free. */
public class ThreeForTwo implements Discount {
  private final Item item;

  public ThreeForTwo(Item item) {
    this.item = item;
  }

  @Override
  public long savingOn(Cart cart) {
    Integer quantity = cart.quantities().get(item);
    if (quantity == null) {
      return 0;
    }
    return quantity / 3 * item.price();
  }
}
