package qetriage.omegat;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Gets new verdicts on its own thread. Its callers never wait for the server. */
final class Rescorer {
    interface Judge {
        Optional<Flag> judge(Translation translation) throws IOException;
    }

    private final Judge judge;
    private final Runnable onAnswer;
    private final Consumer<String> onOutage;
    private final long pauseMs;
    private final long retryMs;
    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "qetriage");
        thread.setDaemon(true);
        return thread;
    });

    private final Map<Translation, Optional<Flag>> answers = new HashMap<>();
    /** Only the latest text of each segment. */
    private final Map<Integer, Translation> waiting = new LinkedHashMap<>();
    private ScheduledFuture<?> nextRound;
    private boolean inOutage;

    Rescorer(Judge judge, Runnable onAnswer, Consumer<String> onOutage, long pauseMs, long retryMs) {
        this.judge = judge;
        this.onAnswer = onAnswer;
        this.onOutage = onOutage;
        this.pauseMs = pauseMs;
        this.retryMs = retryMs;
    }

    /** The server's flag, or null if it passed the text. Until it has answered, {@code meanwhile}. */
    synchronized Flag flagOf(int segment, Translation translation, Flag meanwhile) {
        Optional<Flag> answer = answers.get(translation);
        if (answer != null) {
            waiting.remove(segment);
            return answer.orElse(null);
        }
        if (!translation.equals(waiting.put(segment, translation))) {
            schedule(pauseMs);
        }
        return meanwhile;
    }

    /** For another project or another server. */
    synchronized void forget() {
        answers.clear();
        waiting.clear();
        inOutage = false;
    }

    private synchronized void schedule(long delayMs) {
        if (nextRound != null) {
            nextRound.cancel(false);
        }
        nextRound = worker.schedule(this::askAll, delayMs, TimeUnit.MILLISECONDS);
    }

    private void askAll() {
        Map<Integer, Translation> round;
        synchronized (this) {
            round = new LinkedHashMap<>(waiting);
        }
        boolean answered = false;
        try {
            for (Map.Entry<Integer, Translation> request : round.entrySet()) {
                record(request.getKey(), request.getValue(), judge.judge(request.getValue()));
                answered = true;
            }
        } catch (IOException e) {
            if (beginOutage()) {
                onOutage.accept(e.getMessage());
            }
        }
        if (answered) {
            onAnswer.run();
        }
    }

    private synchronized void record(int segment, Translation translation, Optional<Flag> answer) {
        answers.put(translation, answer);
        waiting.remove(segment, translation);
        inOutage = false;
    }

    private synchronized boolean beginOutage() {
        boolean isNews = !inOutage;
        inOutage = true;
        schedule(retryMs);
        return isNews;
    }
}
