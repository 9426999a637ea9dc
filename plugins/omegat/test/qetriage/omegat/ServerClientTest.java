package qetriage.omegat;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;

import org.junit.After;
import org.junit.Before;
import org.junit.Test;

import com.sun.net.httpserver.HttpServer;

public class ServerClientTest {
    private static final Translation TEXT = new Translation("en:de", "<g0>\"5\"</g0>\\\n", "😀 <x1/>50 <h1>");

    private HttpServer server;
    private volatile int status;
    private volatile String reply;
    private volatile String request;
    private volatile String authorization;

    @Before
    public void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/v1/score", exchange -> {
            request = new Scanner(exchange.getRequestBody(), "UTF-8").useDelimiter("\\A").next();
            authorization = exchange.getRequestHeaders().getFirst("Authorization");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(reply.getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
    }

    @After
    public void stop() {
        server.stop(0);
    }

    private Optional<Flag> judge(int replyStatus, String replyBody) throws IOException {
        status = replyStatus;
        reply = replyBody.replace('\'', '"');
        return new ServerClient("127.0.0.1:" + server.getAddress().getPort() + "/", "secret").judge(TEXT);
    }

    @Test
    public void sendsTheTextItsTagsAndTheToken() throws IOException {
        assertFalse(judge(200, "{'segments': [{'verdict': 'post-edit', 'risk': 1e-2, 'x': [null, true]}]}").isPresent());
        Map<?, ?> sent = (Map<?, ?>) ((List<?>) ((Map<?, ?>) Json.parse(request)).get("segments")).get(0);
        assertEquals(TEXT.source, sent.get("source"));
        assertEquals(TEXT.target, sent.get("target"));
        assertEquals(Arrays.asList("<g0>", "</g0>", "<x1/>"), sent.get("tags"));
        assertEquals("Bearer secret", authorization);
    }

    @Test
    public void turnsCodePointsIntoChars() throws IOException {
        Flag flag = judge(200, "{'segments':[{'verdict':'scratch','note':'a\\n\\u00e4\\'',"
                + "'sent_spans':[{'start':7,'end':9}]}]}").get();
        assertEquals(Flag.Kind.SCRATCH, flag.kind);
        assertEquals("a\nä\"", flag.reason);
        assertEquals("50", TEXT.target.substring(flag.doubtful.get(0).start, flag.doubtful.get(0).end));
    }

    @Test
    public void aNoteWithoutAFlagIsAdvice() throws IOException {
        String answer = "{'segments':[{'verdict':'post-edit','note':'%s','sent_spans':[]}]}";
        assertEquals(Flag.Kind.ADVICE, judge(200, String.format(answer, "Check: a term")).get().kind);
        assertFalse(judge(200, String.format(answer, "")).isPresent());
    }

    @Test
    public void aLanguageThatIsNotCoveredIsNoPass() throws IOException {
        String skipped = "{'segments':[{'verdict':'skipped','reasons':[{'id':'%s','message':'why'}]}]}";
        assertEquals(Flag.Kind.UNCHECKED, judge(200, String.format(skipped, "language-not-covered")).get().kind);
        assertFalse(judge(200, String.format(skipped, "accepted")).isPresent());
    }

    @Test
    public void passesOnWhyTheServerRefused() {
        IOException refusal = assertThrows(IOException.class, () -> judge(401, "{'detail':'wrong token'}"));
        assertTrue(refusal.getMessage(), refusal.getMessage().endsWith("refused: wrong token"));
    }

    @Test
    public void aStrangeReplyIsNoPass() {
        for (String strange : Arrays.asList("<html>", "", "[]", "{'segments':[]}", "{'segments':[{}]}", "{'a':")) {
            assertThrows(strange, IOException.class, () -> judge(200, strange));
        }
    }
}
