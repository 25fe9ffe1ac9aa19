// A shop that computes, allocates and waits, for about a second or for -Dmillis=N.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class App {
    static final Object ledger = new Object();
    static volatile Object kept;

    static long hash(long seed) {
        for (int i = 0; i < 200_000; i++)
            seed = seed * 31 + (seed >>> 7) + i;
        return seed;
    }

    static long discount(int depth) {
        return depth == 0 ? hash(1) : discount(depth - 1) + 1;
    }

    static void price() {
        kept = hash(2) + hash(3) + discount(80);
    }

    static void checkout() {
        List<int[]> cart = new ArrayList<>();
        for (int i = 0; i < 100; i++)
            cart.add(new int[1000]);
        kept = cart;
    }

    static void audit() {
        synchronized (ledger) {
            LockSupport.parkNanos(ledger, 30_000_000);
        }
    }

    static void repeat(String name, Runnable job) {
        long end = System.currentTimeMillis() + Long.getLong("millis", 1000);
        new Thread(() -> {
            while (System.currentTimeMillis() < end)
                job.run();
        }, name).start();
    }

    public static void main(String[] arguments) {
        repeat("pricing", App::price);
        repeat("checkout", App::checkout);
        repeat("audit-1", App::audit);
        repeat("prüfung-2", App::audit);
    }
}
