import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.util.ServerInfo;
import org.apache.catalina.valves.ValveBase;

/** The servlet that Tomcat picks. It runs in this process, on loopback. The one argument is the protected path. */
public final class TomcatRoutes extends Protocol {
    private final Tomcat tomcat = new Tomcat();
    private volatile String reached;
    private Socket connection;
    private BufferedReader replies;

    private TomcatRoutes(String guarded) throws Exception {
        // The folder goes as soon as the server is up, so not even `kill -9` leaves it behind.
        Path folder = Files.createTempDirectory("urldiff-");
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", InetAddress.getLoopbackAddress().getHostAddress());
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        tomcat.getConnector().setProperty("keepAliveTimeout", "-1");
        Context context = tomcat.addContext("", null);
        for (String pattern : new String[] {guarded + "/*", "/"}) {
            Tomcat.addServlet(context, pattern, "org.apache.catalina.servlets.DefaultServlet").addMapping(pattern);
        }
        // A valve needs no servlet API, whose package depends on the release.
        context.getPipeline().addValve(new ValveBase() {
            @Override
            public void invoke(Request request, Response response) {
                reached = request.getWrapper().getName().equals("/") ? request.getServletPath() : guarded;
                response.setStatus(204);
            }
        });
        tomcat.start();
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
    }

    /** The first line of the response. */
    private String get(String target) throws IOException {
        if (connection == null || connection.isClosed()) {
            connection = new Socket(InetAddress.getLoopbackAddress(), tomcat.getConnector().getLocalPort());
            connection.setSoLinger(true, 0);
            replies = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
        }
        String request = "GET " + target + " HTTP/1.1\r\nHost: a.example\r\n\r\n";
        connection.getOutputStream().write(request.getBytes(UTF_8));
        String status = String.valueOf(replies.readLine());
        if (status.startsWith("HTTP/1.1 204")) {
            replies.lines().anyMatch(String::isEmpty);
        } else {
            connection.close();
        }
        return status;
    }

    private String answer(String request) {
        String word = request.substring(request.indexOf(' ') + 1);
        String target = fromHex(word);
        if (!inHex(target).equals(word) || target.contains("\r") || target.contains("\n")) {
            return "skip";
        }
        reached = null;
        try {
            String status = get(target);
            return reached == null ? "reject " + inHex(status) : "ok" + field("path", reached);
        } catch (IOException problem) {
            return "fail " + inHex("Tomcat does not answer: " + problem);
        }
    }

    public static void main(String[] arguments) throws Exception {
        LogManager.getLogManager().reset();
        TomcatRoutes routes = new TomcatRoutes(arguments[0]);
        serve("version=" + ServerInfo.getServerNumber() + " standard=request-target ops=parse fields=path", routes::answer);
        System.exit(0);
    }
}
