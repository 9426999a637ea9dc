package qetriage.omegat;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class RescorerTest {
    private static final Flag MEANWHILE = Flag.unchecked("waiting");

    @Rule
    public final Timeout hangs = Timeout.seconds(60);

    private final Semaphore answered = new Semaphore(0);
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final List<String> outages = new CopyOnWriteArrayList<>();

    private static Translation text(String target) {
        return new Translation("en:de", "source", target);
    }

    @Test
    public void theCallerDoesNotWaitForASlowServer() {
        Semaphore server = new Semaphore(0);
        Rescorer rescorer = new Rescorer(translation -> {
            server.acquireUninterruptibly();
            return Optional.empty();
        }, answered::release, outages::add, 0, 0);
        assertSame(MEANWHILE, rescorer.flagOf(1, text("fixed"), MEANWHILE));
        while (!server.hasQueuedThreads()) {
            Thread.yield();
        }
        assertSame(MEANWHILE, rescorer.flagOf(1, text("fixed"), MEANWHILE));
        server.release();
        answered.acquireUninterruptibly();
        assertNull(rescorer.flagOf(1, text("fixed"), MEANWHILE));
    }

    @Test
    public void onlyTheTextAtAPauseInTypingIsSent() {
        Rescorer rescorer = new Rescorer(translation -> {
            asked.add(translation.target);
            return Optional.empty();
        }, answered::release, outages::add, 200, 0);
        synchronized (rescorer) {
            for (String typed : new String[] {"f", "fi", "fix"}) {
                rescorer.flagOf(1, text(typed), MEANWHILE);
            }
        }
        answered.acquireUninterruptibly();
        assertEquals(Collections.singletonList("fix"), asked);
    }

    @Test
    public void anOutageIsToldOnceAndMadeUpFor() {
        Flag stillWrong = new Flag(Flag.Kind.SCRATCH, "still wrong", Collections.emptyList());
        Rescorer rescorer = new Rescorer(translation -> {
            asked.add(translation.target);
            if (asked.size() <= 5) {
                throw new IOException("down");
            }
            return Optional.of(stillWrong);
        }, answered::release, outages::add, 0, 1);
        rescorer.flagOf(1, text("edited"), MEANWHILE);
        answered.acquireUninterruptibly();
        assertEquals(Collections.singletonList("down"), outages);
        assertSame(stillWrong, rescorer.flagOf(1, text("edited"), MEANWHILE));
    }
}
