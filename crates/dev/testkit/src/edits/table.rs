//! The edits of the sample project.

use super::{Change, Edit, Place};

pub const EDITS: &[Edit] = &[
    Edit {
        name: "method body",
        place: Place::Main,
        file: "shop/Cart.java",
        change: Change::Replace { old: "total += price;", new: "if (price > 0) {\n total += price;\n }" },
        recompiles: &[],
        selects: &["CartTest", "CheckoutTest"],
    },
    Edit {
        name: "comment and moved method",
        place: Place::Main,
        file: "shop/Receipt.java",
        change: Change::Create(MOVED_RECEIPT),
        recompiles: &[],
        selects: &[],
    },
    Edit {
        name: "inlined constant",
        place: Place::Main,
        file: "shop/Limits.java",
        change: Change::Replace { old: "10", new: "2000" },
        recompiles: &["shop/Quota.java"],
        selects: &["QuotaTest"],
    },
    Edit {
        name: "static initialiser",
        place: Place::Main,
        file: "shop/Rates.java",
        change: Change::Replace { old: "{7, 19}", new: "{7, 19, 0}" },
        recompiles: &[],
        selects: &["FullRateTest", "ReducedRateTest"],
    },
    Edit {
        name: "cached state",
        place: Place::Main,
        file: "shop/Catalog.java",
        change: Change::Replace { old: "tea, jam", new: "tea, jam, rye" },
        recompiles: &[],
        selects: &["CatalogJamTest", "CatalogTeaTest"],
    },
    Edit {
        name: "override added",
        place: Place::Main,
        file: "shop/GiftCard.java",
        change: Change::Replace { old: "extends Card {", new: "extends Card {\n public int fee() { return 1; }" },
        recompiles: &[],
        selects: &["GiftCardTest"],
    },
    Edit {
        name: "override removed",
        place: Place::Main,
        file: "shop/Express.java",
        change: Change::Create("package shop;\npublic class Express extends Courier {}\n"),
        recompiles: &[],
        selects: &["ExpressTest"],
    },
    Edit {
        name: "supertype",
        place: Place::Main,
        file: "shop/Coupon.java",
        change: Change::Replace { old: "Discount", new: "Sale" },
        recompiles: &[],
        selects: &["CouponTest"],
    },
    Edit {
        name: "field of a reflected class",
        place: Place::Main,
        file: "shop/Address.java",
        change: Change::Replace { old: "street;", new: "street, town;" },
        recompiles: &[],
        selects: &["AddressTest"],
    },
    Edit {
        name: "annotation of a reflected class",
        place: Place::Main,
        file: "shop/Order.java",
        change: Change::Replace { old: "public class", new: "@Deprecated public class" },
        recompiles: &[],
        selects: &["OrderTest"],
    },
    Edit {
        name: "own class",
        place: Place::Test,
        file: "shop/WishTest.java",
        change: Change::Replace { old: "level(0)", new: "level(5)" },
        recompiles: &[],
        selects: &["WishTest"],
    },
    Edit {
        name: "parent class",
        place: Place::Test,
        file: "shop/AbstractStockTest.java",
        change: Change::Replace { old: "level(0)", new: "level(50)" },
        recompiles: &[],
        selects: &["StockTest"],
    },
    Edit {
        name: "nested class",
        place: Place::Test,
        file: "shop/ShelfTest.java",
        change: Change::Replace { old: "level(0)", new: "level(500)" },
        recompiles: &[],
        selects: &["ShelfTest"],
    },
    Edit {
        name: "helper",
        place: Place::Test,
        file: "shop/Samples.java",
        change: Change::Replace { old: "return 0", new: "return 5000" },
        recompiles: &[],
        selects: &["LabelTest"],
    },
    Edit {
        name: "fixture scope",
        place: Place::Main,
        file: "shop/Warehouse.java",
        change: Change::Replace { old: "return 8", new: "return 9" },
        recompiles: &[],
        selects: &["WarehouseTest"],
    },
    Edit {
        name: "file",
        place: Place::Root,
        file: "data/prices.txt",
        change: Change::Replace { old: "tea", new: "jam" },
        recompiles: &[],
        selects: &["PricesTest"],
    },
    Edit {
        name: "folder listing",
        place: Place::Root,
        file: "data/offers/autumn.txt",
        change: Change::Create("jam\n"),
        recompiles: &[],
        selects: &["OffersTest"],
    },
    Edit {
        name: "file that was not found",
        place: Place::Root,
        file: "data/holiday.txt",
        change: Change::Create(""),
        recompiles: &[],
        selects: &["HoursTest"],
    },
    Edit {
        name: "resource",
        place: Place::Resources,
        file: "shop/greeting.txt",
        change: Change::Replace { old: "Hello", new: "Bonjour" },
        recompiles: &[],
        selects: &["GreetingTest"],
    },
    Edit {
        name: "resource that was not found",
        place: Place::Resources,
        file: "shop/banner.txt",
        change: Change::Create("Sale\n"),
        recompiles: &[],
        selects: &["BannerTest"],
    },
    Edit {
        name: "new test",
        place: Place::Test,
        file: "shop/FreeReturnsTest.java",
        change: Change::Create(NEW_TEST),
        recompiles: &[],
        selects: &["FreeReturnsTest"],
    },
    Edit {
        name: "deleted test",
        place: Place::Test,
        file: "shop/ReturnsTest.java",
        change: Change::Delete,
        recompiles: &[],
        selects: &[],
    },
];

const MOVED_RECEIPT: &str = r#"package shop;

/** What the customer takes home. */
public class Receipt {
    public String footer(boolean isPaid) {
        // Most are.
        if (isPaid) {
            return "thanks";
        }
        return "please pay";
    }

    public String header(boolean isCopy) {
        return isCopy ? "copy" : "receipt";
    }
}
"#;

const NEW_TEST: &str = "package shop;

class FreeReturnsTest {
    @org.junit.jupiter.api.Test
    void areFree() {
        org.junit.jupiter.api.Assertions.assertTrue(new Returns().isFree());
    }
}
";
