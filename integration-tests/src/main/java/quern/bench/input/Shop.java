package quern.bench.input;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/** A shop's tables. In CSV, one order in four has a quoted note that holds a comma, and some of those hold quotes. */
final class Shop {
    private final Dice dice;
    private final int customers;
    private final List<String> products;
    private final List<String> words;
    private final Zipf productRanks;

    private record Order(int customer, String product, int quantity, String price, String date, String note) {}

    Shop(Dice dice, int customers) {
        this.dice = dice;
        this.customers = customers;
        products = dice.nouns(100_000);
        words = dice.nouns(5000);
        productRanks = new Zipf(products.size(), 1.0);
    }

    /** Each takes about 64 bytes. */
    Lines customersInCsv() {
        return table(
                "customer,name,email,city",
                number ->
                        number + "," + word() + " " + word() + "," + word() + "@" + word() + ".example.org," + word());
    }

    Lines ordersInCsv() {
        return table("id,customer,product,quantity,price,date,note", number -> {
            Order order = nextOrder();
            String note = order.note.contains(",") ? '"' + order.note.replace("\"", "\"\"") + '"' : order.note;
            return number + "," + order.customer + "," + order.product + "," + order.quantity + "," + order.price + ","
                    + order.date + "," + note;
        });
    }

    Lines ordersInJson() {
        AtomicLong numbers = new AtomicLong();
        return out -> {
            Order order = nextOrder();
            out.append("{\"id\":" + numbers.incrementAndGet() + ",\"customer\":" + order.customer + ",\"product\":\""
                    + order.product + "\",\"line\":{\"quantity\":" + order.quantity + ",\"price\":" + order.price
                    + "},\"date\":\"" + order.date + "\",\"note\":\"" + order.note.replace("\"", "\\\"") + "\"}");
        };
    }

    private Order nextOrder() {
        int roll = dice.below(20);
        return new Order(
                1 + dice.below(customers),
                products.get(productRanks.draw(dice)),
                1 + dice.below(9),
                dice.below(500) + "." + (10 + dice.below(90)),
                "2024-0" + (1 + dice.below(9)) + "-" + (10 + dice.below(19)),
                word() + (roll < 5 ? ", " : " ") + (roll == 0 ? '"' + word() + '"' : word()) + " " + word() + " "
                        + word());
    }

    private String word() {
        return dice.pick(words);
    }

    /** The rows are numbered from 1. */
    private static Lines table(String header, LongFunction<String> row) {
        AtomicLong numbers = new AtomicLong();
        return out -> {
            long number = numbers.getAndIncrement();
            out.append(number == 0 ? header : row.apply(number));
        };
    }
}
