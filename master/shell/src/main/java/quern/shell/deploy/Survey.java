package quern.shell.deploy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A host as it was found, before any change. */
record Survey(Machine machine, Answer answer) {
    String manager() {
        return answer.first("manager").orElse("none");
    }

    Optional<String> secret() {
        return answer.first("secret");
    }

    boolean hasVersion(String version) {
        return answer.all("version").contains(version);
    }

    boolean hasData(Role role) {
        return answer.has(role + ".data");
    }

    boolean isOneOfSeveralMasters() {
        return answer.has("master.group");
    }

    Optional<Started> lastStart(Role role) {
        return Started.in(answer, role);
    }

    Optional<Started> running(Role role) {
        return lastStart(role).filter(_ -> answer.has(role + ".running"));
    }

    /** What stands in the way of a deploy. The platform is as {@code uname -sm} prints it. */
    List<String> problems(String platform) {
        List<String> problems = new ArrayList<>(answer.all("problem"));
        String found = answer.first("platform").orElse("unknown");
        if (!found.equals(platform)) {
            problems.add("It is " + found + ", and this bundle is for " + platform + ".");
        }
        // These are the paths with their links resolved, which only the host can do.
        List<String> claims = answer.all("claim");
        for (int i = 0; i < claims.size(); i++) {
            for (String other : claims.subList(0, i)) {
                String path = claims.get(i);
                if ((path + "/").startsWith(other + "/") || other.startsWith(path + "/")) {
                    problems.add(path + " overlaps " + other + ". Give each a directory of its own.");
                    break;
                }
            }
        }
        return problems.stream().map(problem -> machine.name() + ": " + problem).toList();
    }
}
