import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** A worker for urldiff. Put your own code in parse, for `fuzz`, or in check, for `audit`. */
public final class UrlWorker {
    // List only the components that your parser has.
    private static final String GREETING =
            "urldiff-worker 1 version=0.1 standard=rfc3986 ops=parse,decide fields=scheme,host,port";

    private UrlWorker() {}

    /** Hands the parser's answer on unchanged. null is an absent component. */
    private static Map<String, Object> parse(String text) throws URISyntaxException {
        URI uri = new URI(text);
        Map<String, Object> fields = new HashMap<>();
        fields.put("scheme", uri.getScheme());
        fields.put("host", uri.getHost());
        fields.put("port", uri.getPort() == -1 ? null : uri.getPort());
        return fields;
    }

    private static boolean check(String text) throws URISyntaxException {
        URI uri = new URI(text);
        return "https".equals(uri.getScheme()) && "a.example".equals(uri.getHost());
    }

    // What follows speaks the protocol. Change only the exception that stands for a rejection.

    private static String inHex(Object value) {
        return HexFormat.of().formatHex(String.valueOf(value).getBytes(UTF_8));
    }

    private static String answer(String operation, String word) {
        String text = new String(HexFormat.of().parseHex(word), UTF_8);
        if (!inHex(text).equals(word)) {
            return "skip";
        }
        try {
            if (operation.equals("decide")) {
                return check(text) ? "ok" : "reject";
            }
            StringBuilder reply = new StringBuilder("ok");
            parse(text).forEach((name, value) -> reply.append(value == null ? "" : " " + name + "=" + inHex(value)));
            return reply.toString();
        } catch (URISyntaxException refusal) {
            return "reject " + inHex(refusal.getMessage());
        } catch (RuntimeException | StackOverflowError other) {
            return "crash " + inHex(other.getClass().getSimpleName() + ": " + other.getMessage());
        }
    }

    public static void main(String[] arguments) throws IOException {
        PrintWriter output = new PrintWriter(System.out);
        // What your code prints must not pass for a reply.
        System.setOut(System.err);
        output.print(GREETING + "\n");
        output.flush();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.isEmpty()) {
                output.flush();
            } else {
                String[] words = line.split(" ", -1);
                output.print(answer(words[0], words[1]) + "\n");
            }
        }
        output.flush();
    }
}
