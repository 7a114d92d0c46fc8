package quern.common.rpc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;

/** Starts servers that note what they serve, and clients for them. */
abstract class ServerFixture {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    record Say(String text, int times) implements Request<String> {}

    record Hold() implements Request<Done> {}

    final Secret secret = Secret.generate();
    final List<Say> served = new CopyOnWriteArrayList<>();
    final List<Call<Done>> held = new CopyOnWriteArrayList<>();
    final AtomicInteger disconnects = new AtomicInteger();
    private final List<Network> networks = new ArrayList<>();

    Network network(Network.Limits limits) {
        networks.add(new Network(secret, limits));
        return networks.getLast();
    }

    Address serve(boolean alwaysTls) {
        return serve(alwaysTls, Network.Limits.DEFAULT);
    }

    Address serve(boolean alwaysTls, Network.Limits limits) {
        Routes routes = new Routes()
                .answer(Say.class, say -> {
                    served.add(say);
                    return say.text();
                })
                .on(Hold.class, (_, call) -> held.add(call))
                .onDisconnect(_ -> disconnects.incrementAndGet());
        return network(limits)
                .bind(Address.loopback(0), alwaysTls)
                .serve(routes)
                .address();
    }

    /** Has a new client say the text, and returns the answer. */
    String say(Address server, String text) {
        return Futures.await(network(Network.Limits.DEFAULT).connection(server).call(new Say(text, 1), PATIENCE));
    }

    @AfterEach
    void closeNetworks() {
        networks.forEach(Network::close);
    }
}
