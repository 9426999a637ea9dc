package qetriage.omegat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** One call to {@code qetriage serve}. It blocks. */
final class ServerClient {
    static final String DEFAULT_URL = "http://127.0.0.1:8731";
    private static final int TIMEOUT_MS = 10_000;
    private static final int MAX_ANSWER_BYTES = 4_000_000;

    private final String url;
    private final String token;

    ServerClient(String url, String token) {
        this.url = (url.contains("://") ? url.trim() : "http://" + url.trim()).replaceAll("/+$", "");
        this.token = token.trim();
    }

    /** Empty when the translation passes. The message of an IOException is fit to show. */
    Optional<Flag> judge(Translation translation) throws IOException {
        try {
            Map<?, ?> answer = post(request(translation));
            return flag((Map<?, ?>) ((List<?>) answer.get("segments")).get(0), translation.target);
        } catch (RuntimeException e) {
            throw new IOException(url + " is not a qetriage server", e);
        }
    }

    private static String request(Translation translation) {
        String tags = EditorText.tags(translation.source + " " + translation.target).stream().map(Json::quote)
                .collect(Collectors.joining(","));
        return "{\"segments\":[{\"pair\":" + Json.quote(translation.pair)
                + ",\"source\":" + Json.quote(translation.source)
                + ",\"target\":" + Json.quote(translation.target)
                + ",\"tags\":[" + tags + "]}]}";
    }

    private Map<?, ?> post(String body) throws IOException {
        int status;
        String reply;
        try {
            // With no proxy and no redirect, the text goes only where the user said.
            HttpURLConnection http = (HttpURLConnection) new URL(url + "/v1/score").openConnection(Proxy.NO_PROXY);
            http.setInstanceFollowRedirects(false);
            http.setConnectTimeout(TIMEOUT_MS);
            http.setReadTimeout(TIMEOUT_MS);
            http.setDoOutput(true);
            http.setRequestProperty("Content-Type", "application/json");
            if (!token.isEmpty()) {
                http.setRequestProperty("Authorization", "Bearer " + token);
            }
            try (OutputStream out = http.getOutputStream()) {
                out.write(body.getBytes(StandardCharsets.UTF_8));
            }
            status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                reply = read(in);
            }
        } catch (IOException e) {
            throw new IOException("nothing answers at " + url, e);
        }
        Map<?, ?> answer = (Map<?, ?>) Json.parse(reply);
        if (status != 200) {
            throw new IOException(url + " refused: " + answer.get("detail"));
        }
        return answer;
    }

    private static String read(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int count; bytes.size() < MAX_ANSWER_BYTES && (count = in.read(buffer)) >= 0;) {
            bytes.write(buffer, 0, count);
        }
        return new String(bytes.toByteArray(), StandardCharsets.UTF_8);
    }

    private static Optional<Flag> flag(Map<?, ?> segment, String target) {
        String verdict = (String) segment.get("verdict");
        boolean hasNote = !Objects.toString(segment.get("note"), "").isEmpty();
        if (verdict.equals("skipped") && !hasNote) {
            Map<?, ?> reason = (Map<?, ?>) ((List<?>) segment.get("reasons")).get(0);
            boolean passes = reason.get("id").equals("accepted") || reason.get("id").equals("no-words");
            return passes ? Optional.empty() : Optional.of(Flag.unchecked((String) reason.get("message")));
        }
        Flag.Kind kind = Flag.Kind.ofVerdict(verdict);
        if (kind == Flag.Kind.ADVICE && !hasNote) {
            return Optional.empty();
        }
        List<Flag.Range> doubtful = new ArrayList<>();
        for (Object item : (List<?>) segment.get("sent_spans")) {
            Map<?, ?> span = (Map<?, ?>) item;
            doubtful.add(new Flag.Range(charIndex(target, span.get("start")), charIndex(target, span.get("end"))));
        }
        return Optional.of(new Flag(kind, (String) segment.get("note"), doubtful));
    }

    private static int charIndex(String text, Object codePoints) {
        return text.offsetByCodePoints(0, ((Double) codePoints).intValue());
    }
}
