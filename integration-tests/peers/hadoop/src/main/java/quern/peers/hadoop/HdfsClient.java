package quern.peers.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Does an operation on HDFS for each line of words between tabs, and answers "done". */
public final class HdfsClient {
    private final FileSystem files;

    private HdfsClient(FileSystem files) {
        this.files = files;
    }

    private interface Operation {
        void apply(int file) throws IOException;
    }

    public static void main(String[] args) throws Exception {
        try (FileSystem files = FileSystem.get(new Configuration());
                Scanner requests = new Scanner(System.in, UTF_8)) {
            HdfsClient client = new HdfsClient(files);
            while (requests.hasNextLine()) {
                client.perform(requests.nextLine().split("\t"));
                System.out.println("done");
            }
        }
    }

    private void perform(String[] words) throws Exception {
        switch (words[0]) {
            case "put" -> files.copyFromLocalFile(new Path(words[1]), new Path(words[2]));
            case "mkdir" -> require(files.mkdirs(new Path(words[1])));
            case "remove" -> require(files.delete(new Path(words[1]), true));
            case "create" ->
                create(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]), Integer.parseInt(words[4]));
            case "rename" -> rename(words[1], words[2], Integer.parseInt(words[3]), Integer.parseInt(words[4]));
            case "check" -> check(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]));
            default -> throw new IllegalArgumentException("No such operation: " + words[0]);
        }
    }

    private void create(String prefix, int count, int bytes, int threads) throws Exception {
        byte[] content = new byte[bytes];
        inParallel(count, threads, file -> {
            try (OutputStream out = files.create(new Path(prefix + file))) {
                out.write(content);
            }
        });
    }

    private void rename(String from, String to, int count, int threads) throws Exception {
        inParallel(count, threads, file -> require(files.rename(new Path(from + file), new Path(to + file))));
    }

    private void check(String directory, int count, int bytes) throws IOException {
        FileStatus[] listing = files.listStatus(new Path(directory));
        require(listing.length == count && Stream.of(listing).allMatch(file -> file.getLen() == bytes));
    }

    private static void inParallel(int count, int threads, Operation operation) throws Exception {
        List<Callable<Integer>> tasks = IntStream.range(0, count)
                .<Callable<Integer>>mapToObj(file -> () -> {
                    operation.apply(file);
                    return file;
                })
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Integer> task : pool.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }

    private static void require(boolean succeeded) throws IOException {
        if (!succeeded) {
            throw new IOException("The operation failed.");
        }
    }
}
