package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;
import quern.worker.runner.Machine;
import tools.jackson.core.JacksonException;

/**
 * What a local cluster keeps from one start to the next.
 *
 * @param disks how many directories each node has
 * @param settings only those that the user gave
 */
record Layout(String format, PortPlan ports, int racks, int disks, Map<String, String> settings) {
    private static final String FORMAT = "quern-local-cluster 2";
    private static final long MEMORY_PER_SLOT = 1L << 30;
    private static final long LEAST_RUNNER_MEMORY = 256L << 20;

    Layout(PortPlan ports, int racks, int disks, Map<String, String> settings) {
        this(FORMAT, ports, racks, disks, settings);
    }

    static Optional<Layout> read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            byte[] json = Files.readAllBytes(file);
            if (!Json.MAPPER.readTree(json).path("format").asString().equals(FORMAT)) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        file + " was not written by this version of Quern. Use the version that wrote it.");
            }
            return Optional.of(Json.MAPPER.readValue(json, Layout.class));
        } catch (JacksonException e) {
            throw new QuernException(ErrorCode.INVALID, file + " is damaged: " + e.getOriginalMessage(), e);
        }
    }

    void write(Path file) throws IOException {
        DurableFiles.replace(file, Json.MAPPER.writeValueAsBytes(this));
    }

    boolean hasOptionsOf(Layout other) {
        return racks == other.racks && disks == other.disks && settings.equals(other.settings);
    }

    int nodes() {
        return ports.nodes().size();
    }

    List<Address> masters() {
        return ports.masters().stream().map(Address::loopback).toList();
    }

    /** The user's settings, and where they said nothing a node's share of the cores and of half the memory. */
    Map<String, String> nodeSettings() {
        Settings chosen = new Settings(settings);
        Machine whole = Machine.here();
        Machine part = new Machine(Math.ceilDiv(whole.cores(), nodes()), whole.memoryBytes() / nodes());
        int slots = part.slots(chosen);
        if (chosen.get(WorkerSettings.RUNNER_MEMORY) == 0) {
            long share = Math.clamp(part.memoryBytes() / 2, LEAST_RUNNER_MEMORY, slots * MEMORY_PER_SLOT);
            chosen = chosen.with(WorkerSettings.RUNNER_MEMORY, (share >> 20) + "MiB");
        }
        return chosen.with(WorkerSettings.SLOTS, Integer.toString(slots)).overrides();
    }
}
