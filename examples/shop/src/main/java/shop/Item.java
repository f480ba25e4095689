package shop;

/** Something for sale. Prices are in cents. */
public record Item(String name, long price, int grams) {}
