package quern.master.replica;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.store.Chunk;
import quern.master.membership.Member;
import quern.master.replica.Replica.State;

/** A chunk as the master knows it: what refers to it, and where its replicas are. There are millions, so it is small. */
public final class StoredChunk {
    private static final int UNKNOWN_LENGTH = -1;
    private static final Replica[] NOWHERE = {};

    enum Health {
        /** Still being written, or garbage. */
        UNUSED,
        MISSING,
        UNDER_REPLICATED,
        HEALTHY
    }

    private final long id;
    private int length = UNKNOWN_LENGTH;
    private int digest;
    private Replica[] replicas = NOWHERE;

    /** The most replicas that any reference asks for, and how many references ask for that. */
    private byte wanted;

    private int references;

    /** Counts of the references that ask for fewer, by what they ask for. Few chunks have any. */
    private @Nullable TreeMap<Integer, Integer> lesserReferences;

    Health health = Health.UNUSED;

    StoredChunk(long id) {
        this.id = id;
    }

    public long id() {
        return id;
    }

    public int length() {
        return Math.max(length, 0);
    }

    public Chunk describe() {
        return new Chunk(id, length, digest);
    }

    public int wanted() {
        return wanted;
    }

    /** Whether a file or a job refers to it. If not, it is still being written or it is garbage. */
    public boolean isReferenced() {
        return references > 0;
    }

    public List<Replica> replicas() {
        for (Replica replica : replicas) {
            if (replica.isVoid()) {
                removeIf(Replica::isVoid);
                break;
            }
        }
        return Arrays.asList(replicas);
    }

    public int count(Predicate<Replica> test) {
        int count = 0;
        for (Replica replica : replicas) {
            count += !replica.isVoid() && test.test(replica) ? 1 : 0;
        }
        return count;
    }

    public List<Member> holders(Predicate<Replica> test) {
        List<Member> holders = new ArrayList<>(replicas.length);
        for (Replica replica : replicas()) {
            if (test.test(replica)) {
                holders.add(replica.member());
            }
        }
        return holders;
    }

    public @Nullable State stateOn(Member member) {
        for (Replica replica : replicas) {
            if (replica.member() == member && !replica.isVoid()) {
                return replica.state();
            }
        }
        return null;
    }

    /** Adds the replica, in place of any other on its node. */
    void put(Replica replica) {
        int index = 0;
        while (index < replicas.length && replicas[index].member() != replica.member()) {
            index++;
        }
        if (index == replicas.length) {
            replicas = Arrays.copyOf(replicas, index + 1);
        }
        replicas[index] = replica;
    }

    void removeIf(Predicate<Replica> test) {
        replicas = Stream.of(replicas).filter(test.negate()).toArray(Replica[]::new);
    }

    /** Whether the content is this chunk's. Until its writer has spoken, the first node to report it is believed. */
    boolean matches(Chunk content) {
        if (length == UNKNOWN_LENGTH) {
            define(content);
        }
        return length == content.length() && digest == content.digest();
    }

    void define(Chunk content) {
        length = content.length();
        digest = content.digest();
    }

    void addReference(int copies) {
        if (copies > wanted) {
            if (references > 0) {
                addLesser(wanted, references);
            }
            wanted = (byte) copies;
            references = 1;
        } else if (copies == wanted) {
            references++;
        } else {
            addLesser(copies, 1);
        }
    }

    void removeReference(int copies) {
        if (copies < wanted) {
            addLesser(copies, -1);
        } else if (--references == 0) {
            Map.Entry<Integer, Integer> next = lesserReferences == null ? null : lesserReferences.pollLastEntry();
            wanted = next == null ? 0 : next.getKey().byteValue();
            references = next == null ? 0 : next.getValue();
        }
    }

    private void addLesser(int copies, int count) {
        if (lesserReferences == null) {
            lesserReferences = new TreeMap<>();
        }
        lesserReferences.merge(copies, count, (had, added) -> had + added == 0 ? null : had + added);
    }
}
