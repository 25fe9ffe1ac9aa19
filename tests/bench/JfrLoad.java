// JfrLoad WORKLOAD MEGABYTES FILE records a workload until it has allocated that much. The settings
// are the JDK's "profile", with an event for each new allocation buffer.
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

public class JfrLoad {
    static final Random random = new Random(1);

    // Few stacks, each seen many times.
    static int serve(int depth) {
        if (depth > 0)
            return serve(depth - 1);
        return random.ints(200, 0, 1000).mapToObj(id -> "item-" + id)
            .collect(Collectors.groupingBy(String::hashCode)).size();
    }

    // Deep stacks, most of them seen once.
    static void compile(Path folder) {
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder.toString(),
                                                 "tests/bench/JfrLoad.java", "tests/bench/JfrTop.java");
    }

    public static void main(String[] arguments) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Path file = Path.of(arguments[2]);
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
            recording.start();
            long end = threads.getCurrentThreadAllocatedBytes() + (Long.parseLong(arguments[1]) << 20);
            while (threads.getCurrentThreadAllocatedBytes() < end) {
                if (arguments[0].equals("compiler"))
                    compile(file.resolveSibling("compiled"));
                else
                    serve(10 + random.nextInt(30));
            }
            recording.stop();
            recording.dump(file);
        }
    }
}
