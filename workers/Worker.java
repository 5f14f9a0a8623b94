import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;

/** The Java workers of urldiff. The one argument is "uri" or "url". */
public final class Worker extends Protocol {
    private Worker() {}

    private static String port(int number) {
        return field("port", number == -1 ? null : Integer.toString(number));
    }

    private static String translate(URI uri) {
        return field("scheme", uri.getScheme())
                + field("userinfo", uri.getRawUserInfo())
                + field("host", uri.getHost())
                + port(uri.getPort())
                + field("path", uri.isOpaque() ? uri.getRawSchemeSpecificPart() : uri.getRawPath())
                + field("query", uri.getRawQuery())
                + field("fragment", uri.getRawFragment())
                + field("serialized", uri.toString());
    }

    /** A URL's equals and hashCode look its host up, so nothing here may compare or store one. */
    private static String translate(URL url) {
        boolean hasHost = url.getAuthority() != null || url.getHost() != null && !url.getHost().isEmpty();
        return field("scheme", url.getProtocol())
                + field("userinfo", url.getUserInfo())
                + field("host", hasHost ? url.getHost() : null)
                + port(url.getPort())
                + field("path", url.getPath())
                + field("query", url.getQuery())
                + field("fragment", url.getRef())
                + field("serialized", url.toExternalForm());
    }

    @SuppressWarnings("deprecation")
    private static String read(boolean asUrl, String operation, String input, String base)
            throws IOException, URISyntaxException {
        switch (operation) {
            case "parse":
                return asUrl ? translate(new URL(input)) : translate(new URI(input));
            case "resolve":
                return asUrl
                        ? translate(new URL(new URL(base), input))
                        : translate(new URI(base).resolve(new URI(input)));
            case "relative":
                return field("serialized", new URI(base).relativize(new URI(input)).toString());
            default:
                String decoded = URLDecoder.decode(input, "UTF-8");
                return field("decoded", decoded) + field("encoded", URLEncoder.encode(decoded, "UTF-8"));
        }
    }

    private static String answer(boolean asUrl, String request) {
        String[] words = request.split(" ", -1);
        String last = words[words.length - 1];
        String input = fromHex(words[1]);
        String base = fromHex(last);
        if (!inHex(input).equals(words[1]) || !inHex(base).equals(last)) {
            return "skip";
        }
        try {
            return "ok" + read(asUrl, words[0], input, base);
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException refusal) {
            return "reject " + inHex(String.valueOf(refusal.getMessage()));
        } catch (IOException | RuntimeException | StackOverflowError other) {
            StackTraceElement[] trace = other.getStackTrace();
            String place = trace.length == 0 ? "" : "@" + trace[0].getFileName() + ":" + trace[0].getMethodName();
            return "crash " + inHex(other.getClass().getSimpleName() + place + ": " + other.getMessage());
        }
    }

    public static void main(String[] arguments) throws IOException {
        boolean asUrl = arguments[0].equals("url");
        serve("version=" + System.getProperty("java.version")
                + " standard=rfc3986 ops=parse,resolve" + (asUrl ? ",percent" : ",relative")
                + " fields=scheme,userinfo,host,port,path,query,fragment,serialized"
                + (asUrl ? ",decoded,encoded" : ""),
                request -> answer(asUrl, request));
    }
}
