package quern.shell.deploy;

import java.util.List;
import java.util.Optional;

/**
 * What a service's script wrote down when it last began. This, and not the script on disk, tells what runs, so a deploy
 * that was interrupted is finished by the next.
 *
 * @param stamp a digest of its command line and unit
 */
record Started(long pid, String version, String stamp, List<String> masters) {
    static Optional<Started> in(Answer answer, Role role) {
        return answer.first(role + ".started")
                .map(line -> line.split(" ", -1))
                .filter(words -> words.length == 4)
                .map(words -> new Started(Long.parseLong(words[0]), words[1], words[2], List.of(words[3].split(","))));
    }
}
