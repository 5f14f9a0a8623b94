import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.function.UnaryOperator;

/** The worker protocol, for the Java workers. */
abstract class Protocol {
    static String inHex(String text) {
        StringBuilder hex = new StringBuilder();
        for (byte octet : text.getBytes(UTF_8)) {
            hex.append(Character.forDigit((octet >> 4) & 15, 16)).append(Character.forDigit(octet & 15, 16));
        }
        return hex.toString();
    }

    static String fromHex(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int at = 0; at < bytes.length; at++) {
            int high = Character.digit(hex.charAt(2 * at), 16);
            bytes[at] = (byte) (high << 4 | Character.digit(hex.charAt(2 * at + 1), 16));
        }
        return new String(bytes, UTF_8);
    }

    static String field(String name, String value) {
        return value == null ? "" : " " + name + "=" + inHex(value);
    }

    /** Answers requests until its input ends. The abilities are the end of the greeting. */
    static void serve(String abilities, UnaryOperator<String> answer) throws IOException {
        PrintWriter output = new PrintWriter(System.out);
        output.print("urldiff-worker 1 " + abilities + "\n");
        output.flush();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.isEmpty()) {
                output.flush();
            } else {
                output.print(answer.apply(line) + "\n");
            }
        }
        output.flush();
    }
}
