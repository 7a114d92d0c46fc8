package quern.durability;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;

/** What disks and people do to a file. */
final class Damage {
    private static final int[] EXTREMES = {0, 1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 26};

    private Damage() {}

    /** A copy with one to three injuries, which favour the start of the file, where its header is. */
    static byte[] to(byte[] sound, int seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        byte[] bytes = sound.clone();
        for (int injuries = random.nextInt(1, 4); injuries > 0 && bytes.length > 0; injuries--) {
            bytes = injure(bytes, random);
        }
        return bytes;
    }

    private static byte[] injure(byte[] bytes, Random random) {
        int at = random.nextInt(random.nextInt(3) == 0 ? Math.min(bytes.length, 48) : bytes.length);
        int length = Math.min(bytes.length - at, 1 + random.nextInt(1 << random.nextInt(10)));
        switch (random.nextInt(9)) {
            case 0 -> Arrays.fill(bytes, at, at + length, (byte) 0);
            case 1 -> System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, at, length);
            case 2 -> {
                byte[] number = ByteBuffer.allocate(Integer.BYTES)
                        .putInt(EXTREMES[random.nextInt(EXTREMES.length)])
                        .array();
                System.arraycopy(number, 0, bytes, at, Math.min(number.length, bytes.length - at));
            }
            case 3 -> {
                return Arrays.copyOf(bytes, at);
            }
            case 4 -> {
                return splice(bytes, at, at + length);
            }
            case 5 -> {
                return splice(bytes, at + length, at);
            }
            default -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        return bytes;
    }

    /** Leaves a part out, or has it twice. */
    private static byte[] splice(byte[] bytes, int until, int resume) {
        byte[] spliced = Arrays.copyOf(bytes, until + bytes.length - resume);
        System.arraycopy(bytes, resume, spliced, until, bytes.length - resume);
        return spliced;
    }
}
