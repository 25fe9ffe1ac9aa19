// The program that shop-*.mlpd are recordings of.
using System.Threading;

class Item {
    public long Price;
}

static class Shop {
    static long Hash(long seed) {
        for (int i = 0; i < 2000000; i++)
            seed = seed * 6364136223846793005 + 1442695040888963407;
        return seed;
    }

    static Item Price(int number) {
        return new Item { Price = Hash(number) };
    }

    static void Checkout(int items) {
        for (int i = 0; i < items; i++)
            Price(i);
    }

    static void Restock() {
        Checkout(20);
    }

    static void Main() {
        var worker = new Thread(Restock) { Name = "restock" };
        worker.Start();
        Checkout(60);
        worker.Join();
    }
}
