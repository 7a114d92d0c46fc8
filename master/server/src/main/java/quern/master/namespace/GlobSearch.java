package quern.master.namespace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds what a pattern matches, an entry at a time. A path that exists as written matches itself alone. */
public final class GlobSearch {
    /** An entry whose path matched the start of a pattern, the rest of that pattern, and the last child tried. */
    private record Lead(
            Entry entry,
            String path,
            StorePath rest,
            @Nullable String lastName) {}

    private final Deque<Lead> leads = new ArrayDeque<>();
    private final SortedMap<String, Entry> matches = new TreeMap<>();
    private final boolean literal;

    public GlobSearch(Directory root, String pattern) {

        StorePath asWritten = StorePath.parseUnlimited(pattern);
        Entry entry = root.find(asWritten);
        literal = entry != null;
        if (entry != null) {
            matches.put(asWritten.toString(), entry);
        } else {
            GlobPattern.alternatives(pattern)
                    .forEach(plain -> leads.add(new Lead(root, "/", StorePath.parseUnlimited(plain), null)));
        }
    }

    /** Looks at one more entry, and says whether there was one. */
    public boolean advance() {
        Lead lead = leads.poll();
        if (lead == null) {
            return false;
        }
        if (lead.rest().isRoot()) {
            matches.put(lead.path(), lead.entry());
        } else if (lead.entry() instanceof Directory directory) {
            tryNextChild(lead, directory);
        }
        return true;
    }

    private void tryNextChild(Lead lead, Directory directory) {
        String pattern = lead.rest().names().getFirst();
        String prefix = GlobPattern.literalPrefix(pattern);
        Map.Entry<String, Entry> child = lead.lastName() == null
                ? directory.children.ceilingEntry(prefix)
                : directory.children.higherEntry(lead.lastName());
        if (child == null || !child.getKey().startsWith(prefix)) {
            return;
        }
        if (!prefix.equals(pattern)) {
            leads.push(new Lead(directory, lead.path(), lead.rest(), child.getKey()));
        }
        if (GlobPattern.matches(pattern, child.getKey())) {
            leads.push(new Lead(
                    child.getValue(),
                    StorePath.join(lead.path(), child.getKey()),
                    lead.rest().below(1),
                    null));
        }
    }

    /** Whether the pattern was simply the path of an entry. */
    public boolean isLiteral() {
        return literal;
    }

    /** Those found so far, by path. */
    public SortedMap<String, Entry> matches() {
        return matches;
    }
}
