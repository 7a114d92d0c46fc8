package quern.master.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;
import quern.common.rpc.Secret;
import quern.master.history.History;
import quern.master.journal.JournalReserve;
import quern.master.journal.MasterDirectory;
import quern.master.journal.Records;
import quern.master.journal.RocksJournal;

/** A journal's records and the cluster's secret in one file. Its layout is in docs/formats.md. */
public final class BackupFile {
    private static final long MAGIC = 0x5155_4552_4E42_414BL; // QUERNBAK
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int RECORDS_PER_SPACE_CHECK = 1000;

    private BackupFile() {}

    static void write(Path file, Records journal, JournalReserve reserve, Secret secret) throws IOException {
        DurableFiles.replace(file, raw -> {
            raw.write(ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                    .putLong(MAGIC)
                    .putInt(RocksJournal.VERSION)
                    .array());
            GZIPOutputStream packed = new GZIPOutputStream(raw, BUFFER_BYTES);
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(packed, BUFFER_BYTES));
            writeField(out, secret.reveal().getBytes(UTF_8));
            AtomicLong records = new AtomicLong();
            journal.export((key, value) -> {
                if (records.getAndIncrement() % RECORDS_PER_SPACE_CHECK == 0) {
                    reserve.check();
                }
                writeField(out, key);
                writeField(out, value);
            });
            writeField(out, new byte[0]);
            out.flush();
            packed.finish();
        });
    }

    /** Makes a journal of the backup, whole or not at all, and returns the cluster's secret. */
    public static Secret restore(Path file, MasterDirectory dir) throws IOException {
        Path unfinished = dir.scratch();
        try {
            Secret secret = read(file, records -> unpack(records, unfinished));
            DurableFiles.move(unfinished, dir.journal());
            return secret;
        } finally {
            FileTrees.delete(unfinished);
        }
    }

    /** Checks that the backup is whole, and returns the cluster's secret. */
    public static Secret verify(Path file) throws IOException {
        return read(file, records -> records.transferTo(OutputStream.nullOutputStream()));
    }

    private interface RecordReader {
        void read(DataInputStream records) throws IOException;
    }

    private static Secret read(Path file, RecordReader reader) throws IOException {
        try (DataInputStream raw = new DataInputStream(Files.newInputStream(file))) {
            if (raw.readLong() != MAGIC) {
                throw new QuernException(ErrorCode.INVALID, file + " is not a Quern backup.");
            }
            RocksJournal.checkVersion(file, raw.readInt());
            DataInputStream in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(raw, BUFFER_BYTES)));
            Secret secret = Secret.of(new String(readField(in), UTF_8));
            reader.read(in);
            return secret;
        } catch (EOFException | ZipException e) {
            throw new QuernException(ErrorCode.CORRUPT, file + " is damaged or cut short. Use another backup.", e);
        }
    }

    private static void unpack(DataInputStream in, Path directory) throws IOException {
        try (RocksJournal journal = RocksJournal.open(directory)) {
            for (byte[] key = readField(in); key.length > 0; key = readField(in)) {
                journal.restore(key, readField(in));
            }
            // Reading to the end is what verifies the checksum.
            if (in.read() >= 0) {
                throw new ZipException("Bytes follow the last record");
            }
            journal.commit(
                    List.of(History.hold("This master was restored from a backup, and lacks any later change.")));
        }
    }

    private static void writeField(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readField(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0) {
            throw new ZipException("A negative length");
        }
        return in.readNBytes(length);
    }
}
